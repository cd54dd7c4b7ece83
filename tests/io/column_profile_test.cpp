#include "io/csv_support.hpp"
#include "support/test.hpp"

namespace column_profile_test {

using namespace csv_support;
using enum fw::ColumnKind;

/// A table whose first column, `name`, has these cells.
fw::Table column_of(const Texts& cells, const std::string& name = "a") {
  std::string text = name + ",b\n";
  for (const std::string& cell : cells) text += '"' + cell + "\",0.5\n";
  return parse(text, {.header = true});
}

fw::ColumnKind kind_of(const Texts& cells, const std::string& name = "a") {
  return column_of(cells, name).profile(name).kind;
}

TEST_CASE("Each kind of column is known by its rule") {
  CHECK(kind_of({"", "NA"}) == empty);
  CHECK(kind_of({"x", "", "x"}) == tick_box);
  CHECK(kind_of({"7", "NA", "7"}) == constant);
  CHECK(kind_of({"6/1/14", "01-Jan-2020", "2020-01", "March 5, 2021", "2024-01-31T23:59Z"}) == date);
  CHECK(kind_of({"1.2.10", "1.2.10", "1.3.11", "1.3.11"}) == category);
  CHECK(kind_of({"10-19", "20-29", "10-19", "20-29"}) == category);
  CHECK(kind_of({"101", "102", "103", "104"}) == counter);
  CHECK(kind_of({"2001", "2002", "2003", "2004"}) == number);
  CHECK(kind_of({"9", "4", "17", "2"}, "order_id") == identifier);
  CHECK(kind_of({"9", "4", "17", "2"}) == number);
  CHECK(kind_of({"A/5 1", "PC 2", "K3", "14", "15", "26", "77"}) == identifier);
  CHECK(kind_of({"0", "1", "0", "1", "0", "1", "0", "1", "3+"}) == category);
  CHECK(kind_of({"0", "1", "0", "1", "0", "1", "0", "1", "1o"}) == number);
  CHECK(kind_of({"None", "Brick", "None", "Brick"}) == category);
  CHECK(kind_of({"$5", "$7"}) == number_with_unit);
  CHECK(parse("No,x,k,y\n1,5,7,2\n2,3,7,4\n3,9,7,1\n").feature_columns({"Y"}) == Texts{"x"});
}

TEST_CASE("Amounts are numbers, in one unit for each column") {
  CHECK(flat(column_of({"$1,000.50", "-$2", "$-3", "($4,000)", "0"}).vector("a")) == Values{1000.5, -2, -3, -4000, 0});
  CHECK(flat(column_of({"(9.00)",
                        "\xE2\x88\x92"
                        "2",
                        "-1"})
                 .vector("a")) == Values{-9, -2, -1});
  CHECK(all_numbers("a;b\n1,5 %;1.000,25 EUR\n") == Values{1.5, 1000.25});
  CHECK(all_numbers("1%,2%\n3%,4%\n") == Values{1, 2, 3, 4});
  CHECK(all_numbers("a\tb\n$55,100\t $-  \n") == Values{55100, 0});
  CHECK(parse("N,$61.50\nS,$7\n").rows() == 2);
  check_refused("a;b\n$44,100;49,5\n", {"ambiguous"});
  check_refused("a,b\n820 EUR,1\n73.100 EUR,2\n", {"line 3", "ambiguous"});
  check_refused("a,b\n8%,1\n0.08,2\n", {"line 3", "mixes units"});
  check_refused("a,b\n$8,1\n8 EUR,2\n", {"line 3", "mixes units"});
  check_refused("a,b\n\"1,125%\",1\n", {"thousands"});
}

TEST_CASE("None is missing among numbers, but not among words") {
  CHECK(column_of({"1", "None", "<NA>", "4"}).drop_missing({"a"}).rows() == 2);
  CHECK(column_of({"Brick", "None"}).drop_missing({"a"}).rows() == 2);
}

TEST_CASE("A number far from the rest is suspected of marking gaps") {
  CHECK(column_of({"-200", "1", "700", "3", "-200", "5", "6"}).profile("a").suspected_marker == -200);
  CHECK(column_of({"999", "1", "2", "3", "999", "5", "6"}).profile("a").suspected_marker == 999);
  CHECK(!column_of({"-3", "-1", "2", "3", "-3", "5", "6"}).profile("a").suspected_marker);
}

TEST_CASE("Dates are ordered where their form is settled") {
  const auto ascends = [](const Texts& cells) {
    const Values ranks = flat(column_of(cells).time_order("a"));
    return std::adjacent_find(ranks.begin(), ranks.end(), std::greater_equal()) == ranks.end();
  };
  CHECK(ascends({"24/02/2021", "05/03/2021", "01/04/2021"}));
  CHECK(ascends({"12/31/99", "1/2/00 12:05 AM", "1/2/00 9:30 AM", "1/2/00 1:00 p.m.", "2/1/00"}));
  CHECK(ascends({"31-Dec-2019", "Jan 5, 2020", "2020-02-01 00:00:01", "2020-02-01T00:00:01.5"}));
  check_rejects([&] { return ascends({"05/03/2021", "06/03/2021"}); }, {"line 2", "day or the month first"});
  check_rejects([&] { return ascends({"24/03/2021", "03/24/2021"}); }, {"line 3", "another order"});
  check_rejects([&] { return ascends({"21/03/05", "21/03/06"}); }, {"which number is the year"});
}

TEST_CASE("An unseen level is none of the levels, on request") {
  const fw::Schema schema = column_of({"blue", "red"}).schema({"a"});
  const fw::Table later = column_of({"green", "red"});
  CHECK(later.unseen_levels(schema.features[0]) == Texts{"green"});
  CHECK(flat(later.matrix(schema, fw::Missing::error, fw::Unseen::keep)) == Values{0, 0, 0, 1});
  CHECK(flat(later.matrix(schema.coded(), fw::Missing::error, fw::Unseen::keep)) == Values{2, 1});
}

}  // namespace column_profile_test
