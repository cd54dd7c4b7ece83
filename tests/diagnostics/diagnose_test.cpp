#include <foldwise/foldwise.hpp>
#include <sstream>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace diagnose_test {

using namespace support;

fw::LearningCurve curve_of(const Problem& problem, double alpha) {
  return fw::learning_curve(ridge(alpha), problem.X, problem.y, fw::KFold{}, {.points = 2});
}

TEST_CASE("Clear cases are diagnosed rightly, whatever the seed", "[large]") {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    const Problem ample = make_problem({.rows = 400, .seed = seed});
    const Problem curved{ample.X, (ample.y.array() - 3).square()};
    CHECK(fw::diagnose(curve_of(ample, 0.1)).verdict == fw::Verdict::balanced);
    CHECK(fw::diagnose(curve_of(curved, 0.1)).verdict == fw::Verdict::high_bias);
    CHECK(fw::diagnose(curve_of(ample, 1e5)).verdict == fw::Verdict::high_bias);
    CHECK(fw::diagnose(curve_of(make_problem({.rows = 40, .columns = 28, .seed = seed}), 1e-3)).verdict ==
          fw::Verdict::high_variance);
  }
}

TEST_CASE("Test rows that are harder for any model are not taken for overfitting") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    Problem problem = make_problem({.rows = 50, .columns = 2, .seed = seed});
    CHECK(fw::diagnose(fw::learning_curve(ridge(1e6), problem.X, problem.y, fw::KFold{.folds = 10}, fw::r2_score))
              .verdict == fw::Verdict::high_bias);
    problem.y += VectorXd::LinSpaced(50, 0, 30);
    CHECK(fw::diagnose(fw::learning_curve(ridge(1e6), problem.X, problem.y, fw::TimeSeriesSplit{})).verdict !=
          fw::Verdict::high_variance);
  }
}

TEST_CASE("An acceptable score tells noise from bias") {
  const fw::LearningCurve noisy = curve_of(make_problem({.rows = 2000, .noise = 3}), 1);
  CHECK(fw::diagnose(noisy).verdict == fw::Verdict::bias_or_noise);
  CHECK(fw::diagnose(noisy, {.acceptable = 10}).verdict == fw::Verdict::balanced);
  check_rejects([] { return fw::diagnose({}); }, {"no scores"});
}

TEST_CASE("A diagnosis gives its numbers and what to try") {
  fw::LearningCurve curve;
  curve.values = vector_of({50});
  curve.metric = "r2_score";
  curve.higher_is_better = true;
  curve.training.mean = vector_of({0.75});
  curve.validation.mean = vector_of({0.5});
  curve.baseline = 0;
  CHECK(fw::diagnose(curve).gap == 0.25);
  std::ostringstream text;
  text << fw::diagnose(curve);
  CHECK(text.str() ==
        "Diagnosis: high variance.\nr2_score is 0.75 in training and 0.5 in validation; ignoring the features gives "
        "0.\nTry more data, fewer features or a larger alpha.\n");
}

TEST_CASE("A well-tuned model of a noisy line is not accused of bias, nor given advice that its scores contradict",
          "[large]") {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    const Problem problem = make_problem({.rows = 150, .columns = seed % 2 == 0 ? 5 : 60, .noise = 2, .seed = seed});
    const double alpha =
        fw::grid_search(fw::AlphaCandidates{fw::Ridge{}}, problem.X, problem.y, fw::KFold{}).best_estimator().alpha;
    const fw::Diagnosis found = fw::diagnose(curve_of(problem, alpha));
    CHECK(found.verdict != fw::Verdict::high_bias);
    CHECK(std::ranges::count(found.remedies, fw::Remedy::smaller_alpha) == 0);
    CHECK(std::ranges::count(found.remedies, fw::Remedy::larger_alpha) == 0);
  }
  std::ostringstream text;
  text << fw::diagnose(curve_of(make_problem({.rows = 2000, .noise = 3}), 1));
  check_mentions(text.str(), {"Diagnosis: cannot tell bias from noise."});
}

TEST_CASE("A strong penalty is blamed only if a weaker one does better") {
  const Problem line = make_problem({.rows = 300});
  const auto verdict_of_lasso = [&](const VectorXd& y) {
    return fw::diagnose(fw::learning_curve(lasso(1e3), line.X, y, fw::KFold{})).verdict;
  };
  CHECK(verdict_of_lasso(Random(7).noise(300, 1)) == fw::Verdict::bias_or_noise);
  CHECK(verdict_of_lasso(line.y) == fw::Verdict::high_bias);
  const Problem broad = make_problem({.rows = 1000, .columns = 60, .noise = 0.05});
  for (const double alpha : {1e3, 1e6}) CHECK(fw::diagnose(curve_of(broad, alpha)).verdict == fw::Verdict::high_bias);
}

}  // namespace diagnose_test
