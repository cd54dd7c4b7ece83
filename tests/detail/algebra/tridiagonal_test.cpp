#include <foldwise/detail/algebra/tridiagonal.hpp>
#include <numbers>

#include "support/compare.hpp"
#include "support/kernels.hpp"

namespace tridiagonal_test {

using namespace support;
namespace detail = fw::detail;
using detail::view;

TEST_CASE("One reduction solves every shifted system, also at a low rank", "[kernels]") {
  const Index size = GENERATE(1, 2, 3, 24, 25, 26, 70);
  Random random(4);
  const MatrixXd a = plain_gram(view(random.noise(GENERATE(2, 100), size)));
  const MatrixXd b = random.noise(37, size);
  const detail::Pencil pencil{.a = 3, .b = 0.5};
  const MatrixXd shifted = pencil.a * detail::identity(size) + pencil.b * a;
  const detail::Tridiagonal reduced(a);
  const MatrixXd q = reduced.q();
  CHECK(relative_error(plain_gram(q), detail::identity(size)) < 1e-13);
  const MatrixXd rotated = plain_product(b, q);
  MatrixXd solved = rotated;
  reduced.solve_rows(std::vector(37, pencil), solved);
  CHECK(relative_error(plain_product(view(plain_product(solved, view(q).transposed())), shifted), b) < 1e-12);

  MatrixXd by_factor = rotated;
  reduced.factor(pencil).solve_rows(by_factor);
  CHECK(relative_error(by_factor, solved) < 1e-13);
  VectorXd forms(b.rows());
  reduced.factor(pencil).quadratic_forms(rotated, forms.data());
  CHECK(relative_error(forms, plain_product(solved, view(rotated).transposed()).diagonal()) < 1e-13);
}

TEST_CASE("The eigenvalue bounds enclose those of the second-difference matrix closely") {
  constexpr Index size = 31;
  MatrixXd a = 2 * detail::identity(size);
  for (Index k = 1; k < size; ++k) a(k, k - 1) = -1;
  const double least = 2 - 2 * std::cos(std::numbers::pi / (size + 1));
  const detail::Tridiagonal reduced(a);
  CHECK(reduced.eigenvalue_floor() <= least);
  CHECK(reduced.eigenvalue_floor() > least / 2);
  CHECK(reduced.eigenvalue_bound() >= 4 - least);
  CHECK(reduced.eigenvalue_bound() <= 4);
}

}  // namespace tridiagonal_test
