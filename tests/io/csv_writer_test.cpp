#include <foldwise/io/csv_writer.hpp>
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

}  // namespace csv_writer_test
