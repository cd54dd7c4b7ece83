#include <foldwise/io/csv_export.hpp>
#include <limits>

#include "support/test.hpp"

namespace csv_writer_test {

TEST_CASE("A CsvWriter hands over its rows as they are made") {
  fw::CsvWriter csv;
  csv.text("a, \"b\"");
  csv.number(0.1);
  csv.end_row();
  CHECK(csv.take() == "\"a, \"\"b\"\"\",0.1\n");
  csv.number(std::numeric_limits<double>::quiet_NaN());
  csv.end_row();
  CHECK(csv.take() == "\"\"\n");
}

std::string written(const std::string& words) {
  fw::CsvWriter csv;
  csv.text(words);
  return csv.take();
}

TEST_CASE("A formula after another separator gets an apostrophe, and harmless text gets none") {
  CHECK(written("a;=1+1") == "\"a;'=1+1\"");
  CHECK(written("a\t+1\r\n@b; \"-1") == "\"a\t'+1\r\n'@b;' \"\"-1\"");
  CHECK(written("\t=1") == "\"'\t'=1\"");
  for (const std::string harmless : {"a;b=1", "a; b - c;", "a, -1", "a;'=1"})
    CHECK(written(harmless) == '"' + harmless + '"');
}

TEST_CASE("No short text gives a formula, wherever a spreadsheet splits it and whatever it strips") {
  const std::string separators = ";\t\r\n";
  std::vector<std::string> texts{""};
  for (std::size_t i = 0; texts[i].size() < 5; ++i) {
    for (const char next : separators + "a \"=-") texts.push_back(texts[i] + next);
  }
  std::string unsafe;
  for (const std::string& words : texts) {
    bool starts_cell = true;
    for (const char character : written(words)) {
      if (starts_cell && (character == '=' || character == '-')) unsafe = words;
      if (character != ' ' && character != '"') starts_cell = separators.find(character) != std::string::npos;
    }
  }
  CAPTURE(unsafe);
  CHECK(unsafe.empty());
}

}  // namespace csv_writer_test
