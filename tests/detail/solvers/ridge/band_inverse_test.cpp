#include <foldwise/detail/solvers/ridge/band_inverse.hpp>

#include "support/compare.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace band_inverse_test {

using namespace support;
namespace detail = fw::detail;

TEST_CASE("A few nodes give every ridge filter at every alpha, to rounding error") {
  const VectorXd alphas = fw::geomspace(1e4, 1e-3, 200);
  const double least = GENERATE(1e-2, 1e3);
  const detail::AlphaNodes nodes(detail::as_span(alphas), {least, GENERATE(1e4, infinity)});
  CHECK(nodes.nodes().size() < 100);

  const VectorXd eigenvalues = fw::geomspace(least, 1e4, 77);
  const auto filters = [&](std::span<const double> chosen) {
    MatrixXd values(eigenvalues.size(), std::ssize(chosen));
    for (Index a = 0; a < values.cols(); ++a)
      values.col(a) = eigenvalues.array() / (eigenvalues.array() + (detail::at(chosen, a) - 1e-3));
    return values;
  };
  CHECK(relative_error(nodes.interpolate(filters(nodes.nodes())), filters(detail::as_span(alphas)).transpose()) <
        1e-13);
}

}  // namespace band_inverse_test
