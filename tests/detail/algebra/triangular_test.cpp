#include <foldwise/detail/algebra/triangular.hpp>

#include "support/compare.hpp"
#include "support/kernels.hpp"

namespace triangular_test {

using namespace support;
namespace detail = fw::detail;

TEST_CASE("The Cholesky factor and the solves with it satisfy their equations", "[kernels]") {
  const Index size = GENERATE(1, 5, 13, 49, 130);
  Random random(3);
  const MatrixXd a = plain_gram(detail::view(random.noise(3 * size, size)));
  const MatrixXd b = random.noise(size, GENERATE(1, 7));
  MatrixXd r = a;
  REQUIRE(detail::cholesky_in_place(r));
  MatrixXd x = b;
  detail::solve_transposed(r, detail::view(x));
  detail::solve_upper(r, detail::view(x));
  CHECK(relative_error(plain_product(a, x), b) < 1e-13);
  detail::clear_below_diagonal(r);
  CHECK(relative_error(plain_gram(r), a) < 1e-14);
  CHECK(relative_error(plain_product(r, detail::view(detail::invert_upper(r))), detail::identity(size)) < 1e-14);
}

TEST_CASE("Cholesky refuses an indefinite matrix") {
  MatrixXd a = detail::identity(40);
  a(5, 30) = a(30, 5) = 2;
  CHECK(!detail::cholesky_in_place(a));
}

}  // namespace triangular_test
