#include <foldwise/foldwise.hpp>
#include <string>
#include <vector>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace polynomial_features_test {

using namespace support;

static_assert(fw::Transformer<fw::PolynomialFeatures>);

using Names = std::vector<std::string>;

MatrixXd expand(const fw::PolynomialFeatures& features, const MatrixXd& X) { return features.fit(X).transform(X); }

TEST_CASE("Polynomial columns come by degree, then in dictionary order, with no constant") {
  const MatrixXd X{{2, 3, 5}, {-1, 0, 7}};
  CHECK(identical(expand({}, X), MatrixXd{{2, 3, 5, 4, 6, 10, 9, 15, 25}, {-1, 0, 7, 1, 0, -7, 0, 0, 49}}));
  CHECK(identical(expand({.degree = 1}, X), X));
  CHECK(identical(expand({.degree = 3}, MatrixXd{{2, 3}}), MatrixXd{{2, 3, 4, 6, 9, 8, 12, 18, 27}}));
  CHECK(identical(expand({.degree = 9, .interaction_only = true}, MatrixXd{{2, 3, 5}}),
                  MatrixXd{{2, 3, 5, 6, 10, 15, 30}}));
}

TEST_CASE("Degree 0 gives no columns, hence an intercept-only model") {
  const Problem line = four_points();
  CHECK(identical(expand({.degree = 0}, line.X), MatrixXd(4, 0)));
  CHECK(identical(fit(polynomial_ols(0), line).predict(line.X), VectorXd::Constant(4, 2.75)));
}

TEST_CASE("Fitted polynomial features count and name their columns") {
  const auto fitted = fw::PolynomialFeatures{}.fit(MatrixXd{{1, 2}});
  CHECK(fitted.columns() == 5);
  CHECK(fitted.feature_names({"hp", "weight"}) == Names{"hp", "weight", "hp^2", "hp*weight", "weight^2"});
}

TEST_CASE("Powers of floats are taken in double") {
  const Eigen::MatrixXf X = Eigen::MatrixXf::Constant(1, 1, 2001);
  CHECK(identical(fw::PolynomialFeatures{.degree = 3}.fit(X).transform(X), MatrixXd{{2001, 4004001, 8012006001}}));
}

TEST_CASE("An explosive expansion is refused with its column count") {
  // C(120, 20) - 1 = 2.946e22, which no 64-bit integer holds.
  const std::string message = thrown_message([] { return expand({.degree = 20}, MatrixXd::Ones(2, 100)); });
  check_mentions(message, {"PolynomialFeatures::fit: ", "columns"});
  CAPTURE(message);
  CHECK((message.find("e+22") != std::string::npos || message.find("29462227") != std::string::npos));
}

TEST_CASE("PolynomialFeatures rejects bad input") {
  const MatrixXd X{{1, 2}, {3, 4}};
  const auto fitted = fw::PolynomialFeatures{}.fit(X);
  check_rejects([&] { return expand({.degree = -1}, X); }, {"PolynomialFeatures::fit: ", "degree", "-1"});
  check_rejects([&] { return fitted.transform(MatrixXd{{1, 2, 3}}); }, {"transform: ", "3", "2", "column"});
  check_rejects([&] { return fitted.transform(MatrixXd{{1, not_a_number}}); }, {"transform: X(0, 1) is nan"});
  check_rejects([&] { return fitted.feature_names({"hp"}); }, {"feature_names: ", "1", "2"});
}

}  // namespace polynomial_features_test
