#include <foldwise/numerics/symmetric_eigen.hpp>
#include <numbers>

#include "support/compare.hpp"
#include "support/kernels.hpp"

namespace symmetric_eigen_test {

using namespace support;
namespace detail = fw::detail;

TEST_CASE("Eigenvectors are orthonormal and satisfy their equation, also at a low rank") {
  const Index size = GENERATE(1, 2, 3, 24, 25, 26, 70);
  const MatrixXd a = plain_gram(detail::view(Random(4).noise(GENERATE(2, 100), size)));
  with_each_kernel([&] {
    const detail::SymmetricEigen eigen{detail::Tridiagonal(a)};
    MatrixXd scaled = eigen.vectors();
    for (Index k = 0; k < size; ++k) scaled.col(k) *= eigen.values()[k];
    CHECK(relative_error(plain_product(a, eigen.vectors()), scaled) < 1e-13);
    CHECK(relative_error(plain_gram(eigen.vectors()), detail::identity(size)) < 1e-13);
  });
}

TEST_CASE("The second-difference matrix has its known eigenvalues") {
  constexpr Index size = 31;
  MatrixXd a = 2 * detail::identity(size);
  VectorXd expected(size);
  for (Index k = 0; k < size; ++k) {
    if (k > 0) a(k, k - 1) = -1;
    expected[k] = 2 - 2 * std::cos(std::numbers::pi * static_cast<double>(k + 1) / (size + 1));
  }
  VectorXd found = detail::SymmetricEigen(detail::Tridiagonal(a)).values();
  std::sort(found.data(), found.data() + size);
  CHECK(relative_error(found, expected) < 1e-14);
}

}  // namespace symmetric_eigen_test
