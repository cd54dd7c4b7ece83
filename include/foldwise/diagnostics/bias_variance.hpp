#pragma once

#include <foldwise/detail/ensemble/bootstrap.hpp>
#include <foldwise/detail/search/search.hpp>
#include <foldwise/diagnostics/bias_variance_result.hpp>
#include <foldwise/selection/grouped.hpp>

namespace foldwise {

struct BiasVarianceOptions {
  /// How many training sets are drawn.
  Index rounds = 200;
  std::uint64_t seed = 0;
  /// Empty, or one for each point at which the error is measured. In a bootstrap they also reach the fits.
  Numbers weights = {};
  /// As in `Options`; it counts rounds.
  ProgressCallback progress = {};
};

namespace detail {

template <class Truth>
VectorXd true_values(std::string_view caller, Truth& truth, const MatrixXd& x) {
  return checked_output(caller, "truth", as_targets(truth(x)), x.rows(), 1);
}

}  // namespace detail

/// By simulation. `draw(seed)` gives a fresh training set as a pair or struct of X and y, and `truth(X)` gives the
/// expected y of each row. Bias and variance are measured at the rows of `points`, and noise on the rows drawn.
template <class E, std::invocable<std::uint64_t> Draw, std::invocable<const Eigen::MatrixXd&> Truth, DenseData X>
  requires(!FeatureData<std::remove_cvref_t<Draw>>)
[[nodiscard]] BiasVariance bias_variance(const E& estimator, Draw&& draw, Truth&& truth, const X& points,
                                         const BiasVarianceOptions& options = {}) {
  using namespace detail;
  static_assert(check_types<E, MatrixXd, VectorXd, GivenSplits>());
  constexpr const char* caller = "bias_variance";
  check_regressor<E, MatrixXd>(caller, estimator);
  check_at_least(caller, "rounds", options.rounds, 2);
  const MatrixXd& test = as_features(points);
  if (test.rows() == 0) reject(caller, "points is empty; it needs at least one row");
  if constexpr (!AcceptsMissing<E>) check_finite(caller, "points", test);
  if (options.weights.size() > 0) check_weights(caller, options.weights, test.rows());
  const VectorXd targets = true_values(caller, truth, test);

  PredictionSpread spread(test.rows());
  double noise = 0;
  Index drawn = 0;
  Random seeds(options.seed);
  ProgressMeter meter(options.progress);
  meter.start(options.rounds);
  for (Index round = 0; round < options.rounds; ++round) {
    const auto& [drawn_x, drawn_y] = draw(seeds.next());
    static_assert(VectorData<std::remove_cvref_t<decltype(drawn_y)>>, "foldwise: the y that is drawn must be a vector");
    const MatrixXd& x = as_features(drawn_x);
    const VectorXd& y = as_targets(drawn_y);
    checked_dataset(caller, *source_of(x), y, {}, AcceptsMissing<E>).check_features();
    if (x.cols() != test.cols())
      reject(caller, "draw gave an X of ", x.cols(), " columns, but points has ", test.cols());
    const VectorXd predictions = checked_predictions(caller, estimator.fit(x, y), test);
    for (Index i = 0; i < test.rows(); ++i) spread.add(i, predictions[i]);
    const VectorXd expected = true_values(caller, truth, x);
    for (Index i = 0; i < y.size(); ++i) noise += square(y[i] - expected[i]);
    drawn += y.size();
    meter.advance(1);
  }
  meter.finish();
  return {caller, spread, targets, optional_weights(options.weights), noise / to_double(drawn)};
}

/// By bootstrap: each row is predicted by the fits on the resamples that left it out. Its target is noisy, so squared
/// bias and noise are known only as their sum.
template <class E, FeatureData X, VectorData Y>
[[nodiscard]] BiasVariance bias_variance(const E& estimator, const X& x, const Y& y,
                                         const BiasVarianceOptions& options = {}) {
  using namespace detail;
  static_assert(check_types<E, X, Y, GivenSplits>());
  constexpr const char* caller = "bias_variance";
  check_regressor<E, X>(caller, estimator);
  check_at_least(caller, "rounds", options.rounds, 2);
  const auto inputs = checked_inputs<E>(caller, x, y, {.weights = optional_weights(options.weights)});
  const Dataset& data = inputs.data;
  const Bootstrap bootstrap(data, 1);
  if (bootstrap.rows().size() < 2) reject(caller, "there is one row of positive weight; a bootstrap needs at least 2");
  PredictionSpread spread(data.rows());
  Random random(options.seed);
  ProgressMeter meter(options.progress);
  meter.start(options.rounds);

  const Index at_once = std::clamp<Index>((Index{1} << 21) / data.rows(), 8, 32);  // bounds the memory
  for (Index first = 0; first < options.rounds; first += at_once) {
    GivenSplits resamples;
    while (std::ssize(resamples.splits) < std::min(at_once, options.rounds - first)) {
      Bag bag = bootstrap.draw(random);
      if (!bag.left_out.empty()) resamples.splits.push_back({std::move(bag.rows), std::move(bag.left_out)});
    }
    const Folds folds = folds_of(data, resamples);
    const MatrixXd predictions = Search(std::vector<E>(1, estimator), inputs, folds).predict().values;
    for (Index k = 0; k < predictions.rows(); ++k) spread.add(at(folds.tested(), k), predictions(k, 0));
    meter.advance(folds.count());
  }
  meter.finish();
  return {caller, spread, data.y, data.weights, std::nullopt};
}

}  // namespace foldwise
