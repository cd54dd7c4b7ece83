#include <foldwise/detail/csv/layout.hpp>
#include "io/csv_support.hpp"

namespace csv_layout_test {

using namespace csv_support;

TEST_CASE("Ordinary ways of writing one table give the same numbers") {
  for (const char* text : {
           "hp,mpg\n130,18.5\n95,-0.25\n",
           "hp,mpg\r\n130,18.5\r\n95,-0.25",
           "hp,mpg\r130,18.5\r95,-0.25\r",
           "hp,mpg\r\n130,18.5\n95,-0.25\r",
           "\xEF\xBB\xBF\"hp\",mpg\n130,18.5\n95,-0.25\n",
           "hp;mpg\n130;18,5\n95;-0,25\n",
           "hp;mpg\n130;18.5\n95;-0.25\n",
           "hp\tmpg\n130\t18,5\n95\t-,25\n",
           "hp,mpg\n130,\"18,5\"\n95,\"-0,25\"\n",
           "\"hp\", \"mpg\" \n\" 130\", \"18.5\"\n\"95\",\"-0.25\"\n",
           " hp ,\tmpg\n  130 ,\t18.5\xC2\xA0\n+95.,\t-2.5E-1\n",
           "\n\nhp,mpg\n\n130,18.5\n  \n,\n95,-0.25\n\"\",\"\"\n\n",
           "HP,Mpg\n130,18.5\n95,-0.25\n",
           "mpg,hp\n18.5,130\n-0.25,95\n",
           "hp,mpg,\n130,18.5,\n95,-0.25,\n",
           "hp,mpg\n130,18.5,\n95,-0.25,\n",
           "hp,mpg,\n130,18.5\n95,-0.25\n",
           ",hp,mpg\n0,130,18.5\n1,95,-0.25\n",
           "Cars\nhp,mpg\n130,18.5\n95,-0.25\n",
           "Cars,\n,\nhp,mpg\n130,18.5\n95,-0.25\n",
           "Cars, old ones\n\nhp,mpg\n130,18.5\n95,-0.25\n",
           "Cars, 1970\n\nhp,mpg\n130,18.5\n95,-0.25\n",
           "Cars, old, and slow\nhp,mpg\n130,18.5\n95,-0.25\n",
           "Cars, 1970\nMade, today\nhp;mpg\n130;18,5\n95;-0,25\n",
           "\"Old\" cars\nA\nB\nC\nhp,mpg\n130,18.5\n95,-0.25\n",
           "Rows,2,\nhp,mpg,name\n130,18.5,a\n95,-0.25,b\n",
           "sep=;\nhp;mpg\n130;18,5\n95;-0,25\n",
           "hp,mpg,2020\n130,18.5,1\n95,-0.25,2\n",
           "hp,tags,mpg\n130,1;2;3;4,18.5\n95,5;6;7;8,-0.25\n",
           "hp;name;mpg\n130;Ford, T;18,5\n95;5\" wheels, red;-0,25\n",
           "hp,note,mpg,note\n130,\"a,\n\"\"b\"\"\",18.5,\n95,\"1,234\",-0.25,?\n",
       }) {
    CAPTURE(text);
    CHECK(flat(parse(text).matrix({"hp", "mpg"})) == Values{130, 18.5, 95, -0.25});
  }
}

TEST_CASE("A file without a header keeps its first row") {
  CHECK(parse("1,2\n3,4\n").names() == Texts{"column1", "column2"});
  CHECK(all_numbers("1,2,3\n2,4,7\n") == Values{1, 2, 3, 2, 4, 7});
  CHECK(all_numbers("1,5;2,5\n3,5;4,5\n") == Values{1.5, 2.5, 3.5, 4.5});
  CHECK(all_numbers("7\n8\n") == Values{7, 8});
  CHECK(all_numbers("1990,2000\n1991,2001\n") == Values{1990, 2000, 1991, 2001});
  CHECK(parse("5.1,setosa\n4.9,virginica\n").rows() == 2);
  CHECK(parse("1,,\n2,3,4\n5,6,7\n").rows() == 3);
  CHECK(parse("1,\nNA,NA\n3,4\n").rows() == 3);
  CHECK(parse("1,\nNA,\n3,4\n").rows() == 3);
  CHECK(parse("NA,?\n2,3\n").rows() == 2);
  check_rejects([] { return parse("1,2\n").vector("x"); }, {"no header was found", "\"column1\""});
}

TEST_CASE("Trailing delimiters make no column") {
  CHECK(parse("a,b,,\n1,2,,\n").names() == Texts{"a", "b"});
  CHECK(parse("a,b,\n1,2,\n3,4,x\n").names() == Texts{"a", "b", "column3"});
  CHECK(all_numbers("x,\n1,\n2,\n") == Values{1, 2});
  CHECK(all_numbers("Title\n\nx\n1\n2\n") == Values{1, 2});
  CHECK(parse("x\n1\n\"\"\n2\n").rows() == 3);
  CHECK(parse("a,b\n").rows() == 0);
}

TEST_CASE("An ambiguous layout is named, and an option settles it") {
  check_refused("a,b;c\nd,e;f\n", {"delimiter is ambiguous", "commas and semicolons"});
  CHECK(parse("a,b;c\nd,e;f\n", {.delimiter = ';'}).text("a,b") == Texts{"d,e"});
  CHECK(all_numbers("a|b\n1|2\n", {.delimiter = '|'}) == Values{1, 2});

  for (const char* text : {"land,2019,2020\nPeru,3.5,3.1\n", "0,1,2\n0.5,0.1,0.7\n", "1,oops,3\n4,5,6\n"}) {
    check_refused(text, {"line 1", "header or data", "CsvOptions::header"});
    CHECK(parse(text, {.header = true}).rows() == 1);
    CHECK(parse(text, {.header = false}).rows() == 2);
  }

  check_refused("x\n1,5\n2,5\n", {"line 2", "2 cells", "delimiter"});
  CHECK(all_numbers("x\n1,5\n2,5\n", {.delimiter = ';'}) == Values{1.5, 2.5});
  check_refused("Title\n1,5\n2,5\n", {"line 2", "skip_lines"});
  CHECK(all_numbers("\"Caf\xE9\r\n\r1,5\n2,5\n", {.skip_lines = 2}) == Values{1, 5, 2, 5});
}

TEST_CASE("A mark that may separate thousands is never guessed") {
  check_refused("a;b\n1,234;5\n", {"line 2", "column \"a\"", "\"1,234\" is ambiguous", "CsvOptions::decimal"});
  check_refused("a\tb\n1.234\t5\n", {"\"1.234\" is ambiguous"});
  check_refused("a,b\n\"1,234\",5\n", {"\"1,234\" is ambiguous"});
  check_refused("a;b\n1.234;5,5\n", {"\"1.234\" is ambiguous"});
  check_refused("a,b\n\"1,234.5\",5\n", {"\"1,234.5\" has thousands separators"});
  check_refused("a,b\n1.5,\"2,5\"\n", {"\"2,5\" has a different decimal mark"});
  CHECK(all_numbers("a,b\n1.234,5\n") == Values{1.234, 5});
  CHECK(all_numbers("a;b\n1,234;0,125\n") == Values{1.234, 0.125});
  CHECK(all_numbers("a;b\n1,234;5\n", {.decimal = ','}) == Values{1.234, 5});
  CHECK(all_numbers("a;b\n1,234;-1,234,567.5\n", {.thousands = ','}) == Values{1234, -1234567.5});
  CHECK(all_numbers("a;b\n1.234;1.234,5\n", {.thousands = '.'}) == Values{1234, 1234.5});
  CHECK(all_numbers("a;b\n1 234;1\xE2\x80\xAF"
                    "234,5\n",
                    {.thousands = ' '}) == Values{1234, 1234.5});
  check_refused("a;b\n12,34;5\n", {"\"12,34\""}, {.thousands = ','});

  // Past the rows that settle the layout, a cell must speak for itself.
  const std::string integers = "a;b\n" + repeat("1;2\n", 1500);
  CHECK(all_numbers(integers + "1;2,5\n").back() == 2.5);
  check_refused(integers + "1;2,500\n", {"line 1502", "ambiguous"});
}

TEST_CASE("A column takes its decimal mark from no text, and among plain integers from no other column") {
  const auto first = [](const std::string& text, const fw::CsvOptions& options = {}) {
    return flat(parse(text, options).vector("a", fw::Missing::keep));
  };
  for (const char* text : {"a\tnote\n900\tok\n1,200\t1,2\n2,700\tok\n", "a;note\n1,100;ok\n1,200;1,2\n2,700;ok\n",
                           "a;version\n900;1.5\n1.200;2.0\n", "a,b\n900,\"1,5\"\n\"1,200\",\"2,5\"\n"})
    check_rejects([&] { return first(text); }, {"column \"a\"", "is ambiguous"});
  CHECK(first("a;b\n900;1.5\n1.200;2.0\n", {.decimal = '.'}) == Values{900, 1.2});
  CHECK(first("a;b\n900;1\n1.200;2\n0.5;3\n") == Values{900, 1.2, 0.5});
  CHECK(first("a,b\n900,1\n1.200,2\n") == Values{900, 1.2});
  CHECK(first("a;b\n9.000;1.5\n1.200;2\n") == Values{9, 1.2});
  CHECK(first("a;b\n-999;1.5\n1.200;2\n", {.missing = {"-999"}}).back() == 1.2);
  CHECK(first("a;note\n1,200;ok\n0,5;1.5\n2,700;ok\n") == Values{1.2, 0.5, 2.7});
  check_refused("a;b\n2.214;2,07\n", {"has thousands separators; set CsvOptions::thousands"}, {.decimal = ','});
}

TEST_CASE("A header is not taken for data, nor data for a header") {
  for (const char* text : {",0,1\n0,1,2\n1,5,7\n", ",0\n0,4\n1,5\n", "0,1\n0.5,3\n0.7,4\n", "0\n0.5\n0.7\n"}) {
    check_refused(text, {"line 1", "header or data"});
    CHECK(parse(text, {.header = true}).rows() == 2);
  }
  CHECK(all_numbers("0,1\n1,3\n2,5\n") == Values{0, 1, 1, 3, 2, 5});
  const fw::Table table = parse("x,k,\nNA,NA,pending\n1,2,ok\n3,4,ok\n");
  CHECK(table.names() == Texts{"x", "k", "column3"});
  CHECK(table.rows() == 3);
}

TEST_CASE("A column that is not found points to the layout") {
  check_rejects([] { return parse("x!y\n1!2\n").vector("y"); }, {"CsvOptions::delimiter"});
  check_rejects([] { return parse("Instrument,XR-7\nRate,100\n\nx,y\n1,2\n3,4\n").vector("y"); },
                {"if line 4 is the header, set CsvOptions::skip_lines to 3"});
}

TEST_CASE("A row of the wrong width is an error, never a title") {
  check_refused("a,b,c\n1,2,3\n4,5\n", {"line 3", "\"4,5\"", "2 cells", "line 1 has 3"});
  check_refused("a,b,c\n1,2\n4,5\n", {"line 2", "2 cells"});
  check_refused("a,b\n1,2\n3,4,5\n6,7,8\n9,1,2\n", {"line 3", "3 cells"});
  check_refused("1,2\n3,4,5\n6,7,8\n", {"line 2", "3 cells"});
  check_refused("price,note\n5,\n6,\n1,234,\n", {"line 4", "3 cells"});
  check_refused("a,b\nkg,m\n1,2\n3,4\n", {"line 2", "\"kg\" is not a number"});
}

TEST_CASE("Pipes and runs of blanks part cells only where nothing else does as well") {
  CHECK(all_numbers("x|y\n1,5|2\n3,5|4\n") == Values{1.5, 2, 3.5, 4});
  CHECK(all_numbers("  1   2\n 30\t\t4  \n") == Values{1, 2, 30, 4});
  CHECK(parse("18.0  8\t\"a  b\"\n15.0  6\t\"c\"\n").text("column3") == Texts{"a  b", "c"});
  CHECK(parse("# y x\n1 2\n3 4\n").names() == Texts{"y", "x"});
  CHECK(parse("# of rooms,x\n1,2\n").names() == Texts{"# of rooms", "x"});
  CHECK(parse("item name\ty\nItem 1\t3\nItem 2\t4\n").names() == Texts{"item name", "y"});
  CHECK(parse("17 Jan 2020\t67\n18 Jan 2020\t68\n").names().size() == 2);
  CHECK(parse("name|x\nSmith, J|1\nJones, K|2\nBrown, L|5\n").names() == Texts{"name", "x"});
  CHECK(parse("genres,y\na|b,1\nc|d,2\n").names() == Texts{"genres", "y"});
  CHECK(parse("home town\nNew York\nSan Jose\n").names() == Texts{"home town"});
}

TEST_CASE("R's row names are a column, but a stray delimiter is not") {
  CHECK(parse("\"x\" \"y\"\n\"a\" 1 3\n\"b\" 8 17\n").names() == Texts{"column1", "x", "y"});
  check_refused("x,y\n7,5,3\n2,5,4\n", {"line 2", "3 cells"});
}

TEST_CASE("A row of totals is refused, and a row that only has that name is not") {
  const std::string rows = "item,x\na,1\nb,2\nc,4\n";
  check_rejects([&] { return parse(rows + "Total,7\n"); }, {"line 5", "last_line to 4"});
  CHECK(parse(rows + "Total,7\n", {.last_line = 4}).rows() == 3);
  CHECK(parse(rows + "Total,7\n", {.last_line = 5}).rows() == 4);
  CHECK(parse(rows + "Total,9\n").rows() == 4);
  for (const char* footer : {"Source,\n", "Source\n"})
    check_rejects([&] { return parse(rows + "Total,7\n" + footer); }, {"line 5", "last_line to 4"});
  check_rejects([] { return parse("item,x\nTotal,7\na,1\nb,2\nc,4\n"); }, {"line 2", "first_line to 3"});
}

}  // namespace csv_layout_test
