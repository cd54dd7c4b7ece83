#include <array>
#include <foldwise/detail/kernels/product.hpp>

#include "support/compare.hpp"
#include "support/kernels.hpp"

namespace product_test {

using namespace support;
using fw::detail::view;

TEST_CASE("Products match their definition for ragged shapes and every layout", "[kernels]") {
  const auto [m, k, n] = GENERATE(values<std::array<Index, 3>>(
      {{1, 1, 1}, {1, 37, 9}, {9, 37, 1}, {5, 3, 2}, {13, 300, 7}, {25, 1, 17}, {50, 20, 33}, {401, 9, 397}}));
  const int layout = GENERATE(range(0, 8));
  CAPTURE(m, k, n, layout);
  Random random(1);
  const auto make = [&](Index rows, Index cols, int bit) {
    return (layout & bit) != 0 ? random.noise(cols, rows) : random.noise(rows, cols);
  };
  const auto seen = [&](MatrixXd& matrix, int bit) {
    return (layout & bit) != 0 ? view(matrix).transposed() : view(matrix);
  };
  MatrixXd a = make(m, k, 1);
  MatrixXd b = make(k, n, 2);
  MatrixXd start = make(m, n, 4);
  const MatrixXd expected = fw::detail::to_matrix(seen(start, 4)) - 0.5 * plain_product(seen(a, 1), seen(b, 2));
  MatrixXd c = start;
  fw::detail::add_product(seen(c, 4), seen(a, 1), seen(b, 2), -0.5);
  CHECK(relative_error(fw::detail::to_matrix(seen(c, 4)), expected) < 1e-14);
}

TEST_CASE("The lower part of a product is complete, and has the same bits on any number of threads",
          "[threads][kernels]") {
  const Index columns = GENERATE(1, 4, 13, 97, 200, 610);
  const MatrixXd a = Random(2).noise(24, columns);
  const MatrixXd expected = plain_gram(a);
  const auto on = [&](Index threads) {
    const fw::detail::ThreadBudget budget(threads);
    return fw::detail::gram(a);
  };
  CHECK(relative_error(on(1), expected) < 1e-14);
  CHECK(identical(on(3), on(1)));
}

}  // namespace product_test
