#include <foldwise/detail/data/summarise.hpp>
#include <foldwise/detail/data/summary.hpp>

#include "support/compare.hpp"
#include "support/kernels.hpp"

namespace summary_test {

using namespace support;
namespace detail = fw::detail;

TEST_CASE("Merged moments and factors give the scatter of all rows, whatever their offset", "[kernels]") {
  const Index columns = GENERATE(1, 9, 53);
  const double offset = GENERATE(0.0, 0x1p31);
  const Problem problem = make_problem({.rows = 700, .columns = columns, .weighted = true});
  const MatrixXd exact = (1024 * problem.X).array().round() / 1024;  // so that adding the offset loses nothing
  MatrixXd centred = exact;
  for (Index j = 0; j < columns; ++j) {
    centred.col(j) = (exact.col(j).array() - exact.col(j).dot(problem.weights) / problem.weights.sum()) *
                     problem.weights.array().sqrt();
  }
  const MatrixXd x = exact.array() + offset;
  const auto source = detail::source_of(x);
  const detail::Dataset data{.caller = "test", .x = source.get(), .weights = &problem.weights};
  const Rows rows = row_range(0, 700);
  const auto merged = [&]<class Scatter>() {
    auto summary = detail::summarise<Scatter>(data, detail::slice(rows, 0, 3), row_range(0, columns));
    summary.merge(detail::summarise<Scatter>(data, detail::slice(rows, 3, 697), row_range(0, columns)));
    return summary.scatter.values;
  };
  MatrixXd cross = merged.operator()<detail::CrossProducts>();
  detail::mirror_lower(cross);
  CHECK(relative_error(cross, plain_gram(centred)) < 1e-14);
  CHECK(relative_error(plain_gram(detail::view(merged.operator()<detail::Triangle>())), plain_gram(centred)) < 1e-14);
}

}  // namespace summary_test
