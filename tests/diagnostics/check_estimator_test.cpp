#include <foldwise/foldwise.hpp>
#include <memory>
#include <string>

#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/user_types.hpp"

namespace check_estimator_test {

using namespace support;

enum class Flaw : std::uint8_t { none, drifts, uses_batch, ignores_weights, borrows };

/// Predicts the mean target, unless it has a flaw.
struct Flawed {
  Flaw flaw = Flaw::none;
  std::shared_ptr<int> fits = std::make_shared<int>(0);

  struct Model {
    Flaw flaw;
    double mean;
    const VectorXd* y;
    [[nodiscard]] VectorXd predict(const MatrixXd& X) const {
      return VectorXd::Constant(X.rows(),
                                flaw == Flaw::borrows ? y->mean() : mean + (flaw == Flaw::uses_batch ? X.mean() : 0));
    }
  };

  [[nodiscard]] Model fit(const MatrixXd& /*X*/, const VectorXd& y) const {
    return {flaw, y.mean() + (flaw == Flaw::drifts ? ++*fits : 0), &y};
  }
  [[nodiscard]] Model fit(const MatrixXd& X, const VectorXd& y, const VectorXd& weights) const {
    return flaw == Flaw::ignores_weights ? fit(X, y) : Model{flaw, y.dot(weights) / weights.sum(), &y};
  }
};

/// Regresses on the first feature. Its shortcut from moments is wrong by `error`.
struct FirstFeature {
  double error = 0;

  using fast_paths_of = FirstFeature;
  friend bool operator==(const FirstFeature&, const FirstFeature&) = default;

  [[nodiscard]] fw::LinearModel fit(const MatrixXd& X, const VectorXd& y) const {
    const fw::LinearModel line = fw::OLS{}.fit(MatrixXd(X.col(0)), y);
    return {line.coefficients()[0] * VectorXd::Unit(X.cols(), 0), line.intercept()};
  }

  [[nodiscard]] fw::LinearFits solve(const fw::TrainingSet& set) const {
    const fw::Moments moments = set.moments();
    const double slope = moments.xy(0, 0) / moments.xx(0, 0) + error;
    return {slope * VectorXd::Unit(set.features(), 0), vector_of({moments.y_mean[0] - slope * moments.x_mean[0]})};
  }
};

std::string failures(const fw::EstimatorReport& report) {
  std::string text;
  for (const auto& check : report.failures()) text += check.name + ": " + check.problem + "\n";
  return text;
}

TEST_CASE("Every built-in estimator passes, fast paths included") {
  for (const fw::EstimatorReport& report :
       {fw::check_estimator(fw::OLS{}), fw::check_estimator(ridge(2)), fw::check_estimator(lasso(0.5)),
        fw::check_estimator(elastic_net(0.5)), fw::check_estimator(polynomial_ridge(2, 1))}) {
    CHECK(failures(report).empty());
    CHECK(report.checks().size() == 7);
  }
}

TEST_CASE("A sound user's type passes the checks that apply to it") {
  CHECK(fw::check_estimator(Flawed{}).passed());
  CHECK(fw::check_estimator(ShrunkenMean{}).checks().size() == 4);
  CHECK(fw::check_estimator(FirstFeature{}).passed());
}

TEST_CASE("Each flaw is named") {
  check_mentions(failures(fw::check_estimator(Flawed{.flaw = Flaw::drifts})), {"repeatable"});
  check_mentions(failures(fw::check_estimator(Flawed{.flaw = Flaw::uses_batch})), {"batching"});
  check_mentions(failures(fw::check_estimator(Flawed{.flaw = Flaw::ignores_weights})), {"repeated rows"});
  check_mentions(failures(fw::check_estimator(Flawed{.flaw = Flaw::borrows})), {"owns its data"});
  check_mentions(failures(fw::check_estimator(FirstFeature{.error = 0.01})), {"fast paths equal refits"});
  check_mentions(failures(fw::check_estimator(ridge(-1))), {"it threw", "alpha is -1"});
}

}  // namespace check_estimator_test
