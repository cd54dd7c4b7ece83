#include <foldwise/foldwise.hpp>
#include <sstream>

#include "support/errors.hpp"
#include "support/refits.hpp"
#include "support/tables.hpp"
#include "support/test.hpp"

namespace on_schema_test {

using namespace support;

using Names = std::vector<std::string>;

fw::Table plants() {
  std::istringstream text("x,group,y\n0,low,1\n1,low,3\n0,high,7\n1,high,8\n0,mid,4\n1,mid,7\n");
  return fw::read_csv(text);
}

TEST_CASE("A coded schema gives one column for each feature, and their positions") {
  const fw::Schema expanded = plants().schema({"group", "x"}, "y");
  fw::Schema schema = expanded.coded();
  CHECK(identical(plants().matrix(schema).col(0), vector_of({1, 1, 0, 0, 2, 2})));
  CHECK(schema.columns({"X", "group"}) == Rows{1, 0});
  CHECK(schema.category_columns() == Rows{0});
  schema.set_levels("group", {"low", "mid", "high"});
  const auto model = fw::on_schema(schema, fw::Ridge{}).fit(plants().matrix(schema), plants().vector(schema));
  CHECK(model.feature_names(schema) == Names{"x", "group=low", "group=mid", "group=high"});

  check_rejects([&] { return expanded.columns({"x"}); }, {"coded()"});
  check_rejects([&] { return schema.columns({"z"}); }, {"no feature \"z\""});
  check_rejects([&] { schema.set_levels("group", {"low", "mid"}); }, {"lacks \"high\""});
  check_rejects([&] { schema.set_reference("group", "none"); }, {"no level \"none\""});
  check_rejects([&] { schema.set_reference("x", "0"); }, {"numeric"});
}

TEST_CASE("A summary on a schema compares each level with the reference") {
  // The design is balanced, so the effects are differences of means. The residuals 0, 0, +-1/2 and +-1/2 leave a
  // variance of 1/2 on 2 degrees of freedom, and a difference of two means of two rows has that variance too.
  fw::Schema schema = plants().schema({"x", "group"}, "y");
  schema.set_reference("group", "low");
  const fw::OlsSummary summary = fw::ols_summary(plants(), schema);
  CHECK(summary.terms()[1].name == "group=high");
  CHECK(relative_error(summary.coefficients(), vector_of({2, 5.5, 3.5})) < 1e-14);
  CHECK(relative_error(summary.standard_errors()[2], std::sqrt(0.5)) < 1e-14);
}

}  // namespace on_schema_test
