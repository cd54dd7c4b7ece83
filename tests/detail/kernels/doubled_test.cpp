#include <foldwise/detail/kernels/doubled.hpp>

#include "support/kernels.hpp"

namespace doubled_test {

using namespace support;
namespace detail = fw::detail;

TEST_CASE("Doubled precision keeps what double rounds away", "[kernels]") {
  // (1 + e)(1 - e) = 1 - e^2, which double rounds to 1.
  constexpr double e = 0x1p-40;
  constexpr Index size = 19;
  const VectorXd below = VectorXd::Constant(size, 1 - e);
  const VectorXd ones = VectorXd::Ones(size);
  CHECK(detail::doubled_precision_works());
  VectorXd high = -ones;
  VectorXd low = VectorXd::Zero(size);
  detail::add_scaled_precisely(high.data(), low.data(), detail::precise(1 + e), below.data(), size);
  CHECK(detail::rounded(detail::dot_precisely(high.data(), low.data(), ones.data(), size)) == -size * e * e);
}

}  // namespace doubled_test
