#include <array>
#include <fstream>

#include "io/csv_support.hpp"

namespace csv_test {

using namespace csv_support;

TEST_CASE("The cars are read from their file") {
  const fw::Table table = fw::read_csv(FOLDWISE_EXAMPLE_DATA "/auto_mpg.csv");
  CHECK(table.rows() == 398);
  CHECK(table.drop_missing({"horsepower"}).rows() == 392);
  check_rejects([&] { return table.vector("horsepower"); }, {"auto_mpg.csv", "line 34", "horsepower"});
}

TEST_CASE("What cannot be read is named") {
  check_rejects([] { return fw::read_csv("absent.csv"); }, {"read_csv: absent.csv: cannot read"});
  check_rejects([] { return fw::read_csv(FOLDWISE_EXAMPLE_DATA); }, {"cannot read"});
  std::ifstream absent("absent.csv");
  check_rejects([&] { return fw::read_csv(absent); }, {"stream"});
  check_refused("", {"empty"});
  check_refused("\n ,\n", {"empty"});
  check_refused("a\n1\n", {"skip_lines", "empty"}, {.skip_lines = Index{1} << 60U});
  check_refused("a,b\n1,2\n3,\"4\n5,6\n", {"line 3", "never closed"});
  check_refused("a,b\n1,\"x\n2,\"y\n", {"line 2", "after a closing quote"});
  check_refused("a\n1\n", {"delimiter is '\"'"}, {.delimiter = '"'});
  check_refused("a\n1\n", {"decimal is ';'"}, {.decimal = ';'});
  check_refused("a\n1\n", {"must differ"}, {.decimal = ',', .thousands = ','});
  check_refused("a\n1\n", {"skip_lines is -1"}, {.skip_lines = -1});
}

TEST_CASE("Text that is not UTF-8 is named") {
  check_refused("a,b\r\n1,caf\xE9\r\n", {"line 2", "not UTF-8", "0xE9"});
  for (const std::string bytes : {"\x80", "\xC0\xAF", "\xE0\x9F\xBF", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE2\x82"})
    check_refused("a\n" + bytes, {"line 2", "not UTF-8"});
  check_refused({'\xFF', '\xFE', 'a', '\0'}, {"UTF-16"});
  check_refused({'a', '\0', '\n', '\0'}, {"NUL", "UTF-16"});
  check_refused("PK\x03\x04", {"workbook"});
}

TEST_CASE("Nothing depends on where a read of the file ends") {
  const std::string tail = "\"\xF0\x9F\x98\x80\"\"\r\n\",2\r\nz,3\r\n";
  for (std::size_t shift = 0; shift < tail.size(); ++shift) {
    const std::string head = "a,b\n" + repeat("x,1\n", 30);
    const std::string text = head + std::string((1U << 18U) - head.size() - 3 - shift, 'y') + ",1\n";
    const fw::Table table = parse(text + tail, {.delimiter = ','}).take_rows({31, 32});
    CHECK(table.text("a") == Texts{"\xF0\x9F\x98\x80\"\r\n", "z"});
    CHECK(table.line(1) == 35);
    if (shift < 6) check_refused(text + "1,\xF0\n2,3\n", {"line 33", "not UTF-8"}, {.delimiter = ','});
  }
}

TEST_CASE("Input past the limits is refused") {
  /// A line that never ends.
  struct Endless : std::streambuf {
    int_type underflow() override {
      setg(text.data(), text.data(), text.data() + text.size());
      return 'x';
    }
    std::string text = std::string(1U << 16U, 'x');
  } endless;
  std::istream stream(&endless);
  check_rejects([&] { return fw::read_csv(stream, {.delimiter = ','}); }, {"line 1", "limit of 16777216 bytes"});
  check_refused(std::string(1'000'000, ',') + "a\n", {"1000001 columns", "limit of 1000000"}, {.delimiter = ','});
}

TEST_CASE("A reader delivers the rows before a bad one, and reads only as far as it must") {
  std::istringstream stream("a;b\n" + repeat("1,5;" + std::string(1000, 'x') + "\n", 1000) + "2\n");
  stream.exceptions(std::ios::failbit);
  fw::CsvReader reader(stream);
  CHECK(reader.names() == Texts{"a", "b"});
  check_rejects([&] { return reader.next(0); }, {"max_rows is 0"});
  const fw::Table first = reader.next(10).value();
  CHECK(stream.tellg() < 300'000);
  CHECK(reader.next(990).value().line(989) == 1001);
  check_rejects([&] { return reader.next(1); }, {"CsvReader", "line 1002", "1 cell"});
  CHECK(flat(first.vector("a")) == Values(10, 1.5));
}

template <class Choices>
std::string pick(fw::detail::Random& random, const Choices& choices) {
  return fw::detail::at(choices, random.below(std::ssize(choices)));
}

TEST_CASE("Random tables come back as written, in chunks of any size") {
  constexpr std::array pieces{"a", "7", ",", ";", "\t", " ", "\"", "\n", "\r\n", "\xC3\xA9"};
  fw::detail::Random random(7);
  for (int trial = 0; trial < 200; ++trial) {
    const std::string delimiter = pick(random, std::array{",", ";", "\t"});
    const std::string end = pick(random, std::array{"\n", "\r\n", "\r"});
    const std::string half = delimiter == "," ? ".5" : pick(random, std::array{".5", ",5"});
    std::string text = fw::detail::join({"Title", end, "x", delimiter, "note", end});
    Texts notes;
    std::vector<Index> lines;
    Index line = 3;
    for (Index i = 0, rows = 1 + random.below(12); i < rows; ++i) {
      for (; random.below(5) == 0; ++line) text += end;
      lines.push_back(line++);
      text += fw::detail::join({i, half, delimiter, "\""});
      notes.emplace_back();
      for (Index k = random.below(5); k > 0; --k) {
        const std::string piece = pick(random, pieces);
        notes.back() += piece;
        text += piece == "\"" ? "\"\"" : piece;
        line += piece.ends_with('\n') ? 1 : 0;
      }
      text.append("\"").append(end);
    }

    CAPTURE(text);
    std::istringstream stream(text);
    fw::CsvReader reader(stream);
    std::size_t row = 0;
    while (const auto chunk = reader.next(1 + random.below(4))) {
      for (Index i = 0; i < chunk->rows(); ++i, ++row) {
        REQUIRE(chunk->vector("x")[i] == static_cast<double>(row) + 0.5);
        REQUIRE(chunk->line(i) == lines.at(row));
        REQUIRE(chunk->take_rows({i}).text("note") == Texts{notes.at(row)});
      }
    }
    REQUIRE(row == notes.size());
    REQUIRE(parse(text).text("note") == notes);
  }
}

TEST_CASE("Random text gives finite numbers or an InvalidArgument") {
  constexpr std::array pieces{"1", "234", "a", ",", ",", ";", "\t", ".", "e", "-", " ", "\"", "\n", "\n", "\r", "NA"};
  fw::detail::Random random(8);
  Index accepted = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    std::string text;
    for (Index k = random.below(14); k > 0; --k) text += pick(random, pieces);
    CAPTURE(text);
    support::thrown_message([&] {
      for (const double value : all_numbers(text)) REQUIRE(std::isfinite(value));
      ++accepted;
    });
  }
  CHECK(accepted > 100);
}

/// The strings of a JSON file that has no escapes but \", \n and \r, in order.
Texts json_strings(const std::string& path) {
  std::ifstream file(path);
  Texts strings;
  bool inside = false;
  for (char c = 0; file.get(c);) {
    if (c == '"') {
      inside = !inside;
      if (inside) strings.emplace_back();
    } else if (inside) {
      if (c == '\\' && file.get(c)) c = c == 'n' ? '\n' : c == 'r' ? '\r' : c;
      strings.back() += c;
    }
  }
  return strings;
}

TEST_CASE("The cases of csv-spectrum give their published values", "[reference]") {
  for (const char* name : {"comma_in_quotes", "empty", "empty_crlf", "escaped_quotes", "json", "newlines",
                           "newlines_crlf", "quotes_and_newlines", "simple", "simple_crlf", "utf8"}) {
    CAPTURE(name);
    // A checkout may have converted the line ends, so each file gets those that its name promises.
    std::ifstream file(fw::detail::join({FOLDWISE_REFERENCE_DATA "/csv-spectrum/csvs/", name, ".csv"}));
    std::string text;
    for (char c = 0; file.get(c);) {
      if (c == '\n' && std::string_view(name).ends_with("crlf")) text += '\r';
      if (c != '\r') text += c;
    }
    const fw::Table table = parse(text);
    Texts strings;
    for (Index i = 0; i < table.rows(); ++i) {
      for (const std::string& column : table.names())
        strings.insert(strings.end(), {column, fw::detail::at(table.text(column), i)});
    }
    CHECK(strings == json_strings(fw::detail::join({FOLDWISE_REFERENCE_DATA "/csv-spectrum/json/", name, ".json"})));
  }
}

TEST_CASE("Published files are read with no options", "[reference]") {
  const fw::Table wine = fw::read_csv(FOLDWISE_REFERENCE_DATA "/real/winequality-red.csv");
  CHECK(wine.matrix(wine.names()).size() == Index{1599} * 12);
  CHECK(flat(wine.take_rows({0}).matrix({"fixed acidity", "ph"})) == Values{7.4, 3.51});
  const fw::Table eyes = fw::read_csv(FOLDWISE_REFERENCE_DATA "/real/eyedata.csv");
  CHECK(eyes.matrix(eyes.names()).size() == Index{120} * 201);
}

}  // namespace csv_test
