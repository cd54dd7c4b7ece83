#include <foldwise/detail/kernels/softmax.hpp>

#include "support/compare.hpp"
#include "support/kernels.hpp"

namespace softmax_test {

using namespace support;
namespace detail = fw::detail;

TEST_CASE("The vector exponential and logarithm match the standard library's", "[kernels]") {
  const VectorXd exponents = -700 * VectorXd::LinSpaced(1003, 0, 1).array().pow(4);
  const VectorXd expected = exponents.unaryExpr([](double x) { return std::exp(x); });
  VectorXd values = exponents;
  detail::exponentiate(values.data(), values.size());
  CHECK(entrywise_error(values, expected) < 3 * detail::epsilon);

  const VectorXd weights = VectorXd::Constant(16, 1.0 / 16);
  for (const double x : {1e-200, 1e-9, 0.1, 0.7, 1.0}) {
    const VectorXd copies = VectorXd::Constant(16, x);
    CHECK(relative_error(detail::weighted_log1p(copies.data(), weights.data(), 16), std::log1p(x)) <
          4 * detail::epsilon);
  }
}

TEST_CASE("A confident row's tiny loss and slope keep their digits") {
  const double truth = 1;
  const double weight = 1;
  MatrixXd scores = GENERATE(MatrixXd{{50.0}}, MatrixXd{{0.0, 50.0, -800.0}});
  const Index own = scores.cols() / 2;
  CHECK(relative_error(detail::log_loss_and_slopes(scores, &truth, &weight), std::exp(-50)) < 1e-14);
  CHECK(relative_error(scores(0, own), -std::exp(-50)) < 1e-14);
}

}  // namespace softmax_test
