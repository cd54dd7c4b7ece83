#include <array>
#include <cmath>
#include <cstdint>
#include <foldwise/foldwise.hpp>

#include "support/compare.hpp"
#include "support/estimators.hpp"
#include "support/optimality.hpp"
#include "support/problems.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"

namespace properties_test {

using namespace support;

using RowMajorDoubles = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using RowMajorFloats = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

struct Shape {
  Index rows;
  Index columns;
};

/// Tall, square, wide, one column, no column and one row.
constexpr std::array<Shape, 6> shapes{{{33, 7}, {12, 12}, {9, 26}, {15, 1}, {10, 0}, {1, 4}}};

struct Sample {
  Problem problem;
  double unit = 1;  ///< The size of X's entries, which alphas must follow to stay interesting.
  bool repeated_column = false;
};

/// The seed goes through the shapes in turn; everything else is drawn from it.
Sample draw(std::uint64_t seed, double largest_offset) {
  Random random(seed);
  const Shape shape = shapes.at(seed % shapes.size());
  Sample sample{.problem = make_problem(
                    {.rows = shape.rows, .columns = shape.columns, .weighted = random.below(2) == 1, .seed = seed}),
                .unit = std::pow(1e6, static_cast<double>(random.below(3) - 1)),
                .repeated_column = shape.columns > 2 && random.below(3) == 0};
  MatrixXd& X = sample.problem.X;
  if (random.below(2) == 1) X.array() += largest_offset;
  X *= sample.unit;
  if (sample.repeated_column) X.col(2) = X.col(0);
  return sample;
}

template <class Matrix>
void check_optimality(const Sample& sample) {
  using Scalar = typename Matrix::Scalar;
  const Matrix X = sample.problem.X.cast<Scalar>();
  const Eigen::VectorX<Scalar> y = sample.problem.y.cast<Scalar>();
  const Problem rounded{X.template cast<double>(), y.template cast<double>(), sample.problem.weights};
  const VectorXd weights = rounded.weights_or_ones();

  const auto violation = [&](const auto& estimator, const Objective& objective) {
    const fw::LinearModel model = rounded.weighted() ? estimator.fit(X, y, weights) : estimator.fit(X, y);
    const VectorXd residuals = rounded.y - model.predict(rounded.X);
    CHECK(std::abs(residuals.dot(weights)) < 1e-9 * rounded.y.cwiseAbs().dot(weights));  // The intercept's condition.
    return optimality_violation(rounded, objective, model);
  };
  const double l1 = 0.05 * sample.unit;
  const double l2 = 0.05 * sample.unit * sample.unit;
  CHECK(violation(fw::OLS{}, {}) < 1e-9);
  CHECK(violation(ridge(l2 * weights.sum()), {.l2 = l2}) < 1e-9);
  // A repeated column makes the support singular, so only the certificate is promised.
  CHECK(violation(lasso(l1), {.l1 = l1}) < (sample.repeated_column ? certified_violation : 1e-9));
  CHECK(violation(fw::ElasticNet{.alpha = l1 + l2, .l1_ratio = l1 / (l1 + l2)}, {.l1 = l1, .l2 = l2}) < 1e-9);
}

TEST_CASE("Fits meet their optimality conditions, for either scalar type and storage order") {
  const auto seed = GENERATE(range<std::uint64_t>(0, 120));
  CAPTURE(seed);
  check_optimality<MatrixXd>(draw(seed, 1e6));
  check_optimality<RowMajorDoubles>(draw(seed, 1e6));
  check_optimality<Eigen::MatrixXf>(draw(seed, 10));
  check_optimality<RowMajorFloats>(draw(seed, 10));
}

TEST_CASE("In a fit, integer weights equal repeated rows") {
  const auto seed = GENERATE(range<std::uint64_t>(200, 260));
  CAPTURE(seed);
  auto [problem, unit, repeated_column] = draw(seed, 1e3);
  Random random(seed);
  problem.weights = VectorXd::Constant(problem.y.size(), 2);
  for (Index row = 1; row < problem.y.size(); ++row) problem.weights(row) = static_cast<double>(random.below(4));

  const auto error = [weighted = problem](const auto& estimator) {
    return relative_error(fit(estimator, weighted).predict(weighted.X),
                          fit(estimator, weighted.with_repeated_rows()).predict(weighted.X));
  };
  CHECK(error(fw::OLS{}) < closed_form_tolerance);
  CHECK(error(ridge(unit * unit)) < closed_form_tolerance);
  CHECK(error(scaled_ridge(1)) < closed_form_tolerance);
  CHECK(error(lasso(0.05 * unit)) < iterative_tolerance);
}

TEST_CASE("Fast searches equal refits on random problems") {
  const auto seed = GENERATE(range<std::uint64_t>(300, 360));
  CAPTURE(seed);
  const auto [problem, unit, repeated_column] = draw(seed, 1e3);
  if (problem.y.size() == 1) return;  // One row cannot be split.
  check_every_splitter_equals_refits(only_ols(), problem);
  check_every_splitter_equals_refits(each(ridge, {0.01 * unit * unit, 10 * unit * unit}), problem);
  check_every_splitter_equals_refits(each(scaled_ridge, {0.01, 10}), problem);
  check_every_splitter_equals_refits(each(lasso, {0.05 * unit, 0.5 * unit}), problem, iterative_tolerance);
}

TEST_CASE("Changing a held-out row never changes that fold's model") {
  const Recipe recipe{.rows = 30, .columns = GENERATE(3, 40), .weighted = GENERATE(false, true)};
  const Problem original = make_problem(recipe);
  const Index row = splits_of(fw::KFold{}, 30)[2].test[0];
  Problem changed = original;
  changed.X.row(row).setConstant(1e9);
  changed.y(row) = -1e9;

  const auto error = [&](const auto& estimator) {
    const auto predictions = [&](const Problem& problem) -> VectorXd {
      fw::Options options = options_for(problem);
      options.keep_models = true;
      return fw::cross_validate(estimator, problem.X, problem.y, fw::KFold{}, options).models()[2].predict(original.X);
    };
    return relative_error(predictions(changed), predictions(original));
  };
  CHECK(error(ridge(1)) < 1e-12);
  CHECK(error(scaled_ridge(1)) < 1e-12);
}

}  // namespace properties_test
