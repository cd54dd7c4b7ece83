#include <cmath>

#include "io/csv_support.hpp"

namespace io_table_test {

using namespace csv_support;

const char* const cars =
    "hp,weight,origin,class\n"
    "130,3504,USA,slow\n"
    "?,2046,Japan,fast\n"
    "\n"
    "95,2372,,slow\n"
    "46,1835, Europe ,fast\n";

TEST_CASE("A table gives columns by name") {
  const fw::Table table = parse(cars).take_rows({3, 0});
  CHECK(flat(table.matrix({"hp"})) == Values{46, 130});
  CHECK(flat(table.matrix({"WEIGHT", "hp"})) == Values{1835, 46, 3504, 130});
  CHECK(table.matrix({}).cols() == 0);
  CHECK(flat(table.vector({"hp"})) == Values{46, 130});
  CHECK(table.text("origin") == Texts{"Europe", "USA"});
  CHECK(table.line(0) == 6);
  CHECK((table.has("Origin") && !table.has("mpg") && !fw::Table().has("mpg")));
  CHECK((table.is_numeric("hp") && !table.is_numeric("origin")));
  check_rejects([&] { return table.vector("mpg"); }, {"Table::vector", "no column \"mpg\"", "line 1", "\"weight\""});
  check_rejects([&] { return table.take_rows({2}); }, {"Table::take_rows", "no row 2"});
}

TEST_CASE("A name in its own case wins, and one that two columns have is an error") {
  const fw::Table table = parse("x,X,y,y,Ab,aB,\xC3\x84\xD0\x96\n1,2,3,4,5,6,7\n");
  CHECK(flat(table.matrix({"X", "x", "\xC3\xA4\xD0\xB6"})) == Values{2, 1, 7});
  check_rejects([&] { return table.vector("y"); }, {"ambiguous", "columns 3 and 4"});
  check_rejects([&] { return table.vector("ab"); }, {"ambiguous", "columns 5 and 6"});
}

TEST_CASE("Missing cells are an error unless they are dropped or kept") {
  const fw::Table table = parse(cars);
  check_rejects([&] { return table.matrix({"weight", "hp"}); }, {"Table::matrix", "line 3", "\"hp\"", "missing"});
  CHECK(flat(table.drop_missing({"hp"}).vector("weight")) == Values{3504, 2372, 1835});
  CHECK(flat(table.drop_missing({"hp", "origin"}).vector("weight")) == Values{3504, 1835});
  const Eigen::MatrixXd X = table.matrix({"hp", "weight"}, fw::Missing::keep);
  CHECK((std::isnan(X(1, 0)) && X(1, 1) == 2046 && X(2, 0) == 95));

  for (const std::string cell : {"", "NA", "?", "NaN", "\"\"", " n/a "})
    check_refused("a,b\n1," + cell + "\n", {"line 2", "column \"b\"", "missing"});
  check_refused("a,b\n1,-999\n", {"missing"}, {.missing = {"-999"}});
  CHECK(parse("a,b\n1,NA\n", {.missing = {}}).schema({"b"}).features[0].levels == Texts{"NA"});
  check_rejects([] { return parse("a,b\n\"x\ny\",?\n").vector("b"); }, {"line 3"});
}

TEST_CASE("Categories become one-hot columns and class labels") {
  const fw::Table table = parse(cars);
  const fw::Schema schema = table.schema({"Weight", "origin"}, "class");
  CHECK(schema.feature_names() == Texts{"weight", "origin=Europe", "origin=Japan", "origin=USA"});
  CHECK(flat(table.drop_missing({"origin"}).matrix(schema)) == Values{3504, 0, 0, 1, 2046, 0, 1, 0, 1835, 1, 0, 0});
  CHECK(flat(table.vector(schema)) == Values{1, 0, 1, 0});
  Eigen::VectorXi labels(2);
  labels << 1, 0;
  CHECK(schema.class_names(labels) == Texts{"slow", "fast"});
  CHECK(table.schema({}, "weight").class_name(-3) == "-3");
  check_rejects([&] { return schema.class_name(2); }, {"label is 2", "0 to 1"});

  check_rejects([&] { return table.matrix(schema); }, {"line 5", "\"origin\"", "missing"});
  const Eigen::MatrixXd X = table.matrix(schema, fw::Missing::keep);
  CHECK((X(2, 0) == 2372 && std::isnan(X(2, 1)) && std::isnan(X(2, 2)) && std::isnan(X(2, 3))));
  check_rejects([&] { return table.schema({"hp", "class"}, "CLASS"); }, {"also among the features"});
  check_rejects([&] { return table.vector(table.schema({"hp"})); }, {"no target"});
}

TEST_CASE("A schema encodes a later file in the same way") {
  const fw::Schema schema{.features = {{"weight"}, {"origin", {"USA", "Japan", "Europe"}}}, .target = {"mpg"}};
  CHECK(flat(parse("ORIGIN;id;weight\nJapan;a;1,5\n").matrix(schema)) == Values{1.5, 0, 1, 0});
  check_rejects([&] { return parse("origin,weight\nUSA,1\nPeru,2\n").matrix(schema); },
                {"line 3", "column \"origin\"", "\"Peru\" is an unseen level"});
}

TEST_CASE("A slip never turns into a category") {
  const auto describe = [](const std::string& cells) { return parse("x\n" + cells).schema({"x"}); };
  check_rejects([&] { return describe("1\n2\n3O\n4\n"); }, {"Table::schema", "line 4", "\"3O\" is not a number"});
  check_rejects([&] { return describe("1\n-\n-\n-\n2\n"); }, {"line 3", "\"-\" is not a number"});
  check_rejects([&] { return describe("\"1,234\"\n\"2,345\"\n"); }, {"line 2", "ambiguous"});
  check_rejects([&] { return describe("USA\nusa\nUSA\n"); }, {"line 3", "\"usa\" is also spelled \"USA\""});
  for (const char* twins : {"USA\nUSA.", "USA\n\uFF35\uFF53A", "caf\u00E9\ncafe\u0301", "\u00C7\u00E5\nc\u0327a\u030A"})
    check_rejects([&] { return describe(twins); }, {"is also spelled"});
  CHECK(describe("e\n\u00E9\n\u00E8").features[0].levels.size() == 3);
  std::string identifiers;
  for (int i = 0; i < 1000; ++i) identifiers.append("id").append(std::to_string(i)).append("\n");
  CHECK(describe(identifiers).features[0].levels.size() == 1000);
  check_rejects([&] { return describe(identifiers + "more\n"); }, {"column \"x\"", "more than 1000 levels"});

  const fw::Schema declared = parse("doors,grade\n2,a\n4,A\n5+,a\n").schema({"doors"}, "grade", {"doors", "grade"});
  CHECK(declared == fw::Schema{.features = {{"doors", {"2", "4", "5+"}}}, .target = {"grade", {"A", "a"}}});
}

TEST_CASE("Prices and percentages are numbers, unless they are declared categories") {
  for (const std::string cell :
       {"$20", "-$1,200.50", "($5)", "7.5 %", "3,50\u00A0\u20AC", "\u00A39", "20 EUR", "USD 20"}) {
    const fw::Table table = parse("x;y\n1;" + cell + "\n");
    CHECK(table.schema({"x"}, "y").target.levels.empty());
    CHECK(table.schema({"x"}, "y", {"y"}).target.levels == Texts{cell});
  }
  for (const std::string cell : {"$", "$0-$10", "under 5%", "EUR"}) CHECK(!parse("x;y\n1;" + cell).is_numeric("y"));
}

TEST_CASE("A marker matches by value, and a schema carries it to a later file") {
  const fw::Table table = parse("x,y\n-999.0,1\n2,3\n", {.missing = {"NA", "-999"}});
  CHECK(table.drop_missing({"x"}).rows() == 1);
  CHECK((table.has_marker("-999") && !table.has_marker("-99")));
  const fw::Schema schema = table.schema({"x"}, "y");
  CHECK(schema.missing == Texts{"-999"});
  const fw::Table later = parse("x;y\n-999,0;-999\n");
  CHECK(std::isnan(later.matrix(schema, fw::Missing::keep)(0, 0)));
  check_rejects([&] { return later.vector(schema); }, {"missing"});
}

TEST_CASE("Keys are equal for one group in two spellings") {
  const Texts keys = parse("g,x\np1,0\n\"P1 \",0\n1,0\n1.0,0\n9007199254740992,0\n9007199254740993,0\n").keys("g");
  CHECK((keys[0] == keys[1] && keys[1] != keys[2] && keys[2] == keys[3] && keys[4] != keys[5]));
}

TEST_CASE("Empty rows are counted, and line breaks in quotes are not") {
  const fw::Table table = parse("Title\nx,k\n,\n1,\"a\nb\"\n2,c\n\n,\n3,d\n");
  CHECK((table.lines_skipped(0) == 1 && table.lines_skipped(1) == 0 && table.lines_skipped(2) == 2));
}

TEST_CASE("A large matrix is whole, and its first bad cell is the one named", "[threads]") {
  std::string text = "a,b\n";
  Values expected;
  for (int i = 0; i < 30'000; ++i) {
    text.append(std::to_string(i)).append(",1\n");
    expected.insert(expected.end(), {static_cast<double>(i), 1});
  }
  CHECK((all_numbers(text) == expected));
  check_refused("a,b\n" + repeat("1,2\n", 21'000) + repeat("1,x\n", 2000), {"line 21002,"});
}

}  // namespace io_table_test
