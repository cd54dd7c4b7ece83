#pragma once

#include <foldwise/diagnostics/estimator_report.hpp>
#include <foldwise/selection/grid_search.hpp>
#include <foldwise/selection/k_fold.hpp>

namespace foldwise::detail {

/// An estimator that draws or splits the rows treats a row as one, whatever its weight, and its repeats as several.
template <class E>
concept SamplesRows = E::samples_rows;

template <class T>
concept TakesWeights =
    requires(const T& step, const MatrixXd& x, const VectorXd& y) { step.fit(x, y, y); } ||
    requires(const T& step, const MatrixXd& x, const VectorXd& y) { step.fit(x, y, Weights{y}); } ||
    requires(const T& step, const MatrixXd& x, const VectorXd& y) { step.fit(x, Weights{y}).transform(x); };

template <class Steps>
inline constexpr bool all_take_weights = false;

template <class... Parts>
inline constexpr bool all_take_weights<std::tuple<Parts...>> = (TakesWeights<Parts> && ...);

/// An estimator with its shortcuts hidden.
template <class E>
struct PlainOnly {
  E inner;

  [[nodiscard]] auto fit(const MatrixXd& x, const VectorXd& y) const { return inner.fit(x, y); }
  [[nodiscard]] auto fit(const MatrixXd& x, const VectorXd& y, const VectorXd& weights) const {
    return fit_estimator("check_estimator", inner, x, y, {.weights = &weights});
  }
};

/// Empty if the two agree to within `tolerance` of the spread of `expected`.
inline std::string disagreement(const VectorXd& actual, const VectorXd& expected, double tolerance) {
  if (actual.size() != expected.size())
    return join({"there are ", actual.size(), " values where ", expected.size(), " are due"});
  const auto [least, greatest] = std::minmax_element(expected.data(), expected.data() + expected.size());
  const double allowed = tolerance * ((*greatest - *least) + 1e-3 * std::abs(*greatest));
  for (Index i = 0; i < actual.size(); ++i) {
    if (!(std::abs(actual[i] - expected[i]) <= allowed))
      return join({"value ", i, " is ", to_text(actual[i], 12), " instead of ", to_text(expected[i], 12)});
  }
  return {};
}

template <class E>
class EstimatorChecks {
 public:
  EstimatorChecks(const E& estimator, MatrixXd x, VectorXd y)
      : estimator_(estimator), x_(std::move(x)), y_(std::move(y)), counts_(y_.size()) {
    for (Index i = 0; i < counts_.size(); ++i) counts_[i] = to_double((i + 1) % 4);
  }

  EstimatorReport run() {
    check("predictions are finite, one per row", [this] { return finite(); });
    check("fits are repeatable", [this] { return repeatable(); });
    check("predictions do not depend on batching", [this] { return independent_of_batching(); });
    check("the model owns its data", [this] { return owns_its_data(); });
    constexpr bool weighs = all_take_weights<StepsOf<E>>;
    if constexpr (weighs && !SamplesRows<LastOf<StepsOf<E>>>)
      check("integer weights equal repeated rows", [this] { return weights_equal_repeats(); });
    if constexpr (shares_steps<StepsOf<E>>) {
      check("fast paths equal refits", [this] { return fast_equals_plain({}); });
      if constexpr (weighs)
        check("weighted fast paths equal refits", [this] { return fast_equals_plain({.weights = counts_}); });
    }
    return EstimatorReport(std::move(checks_));
  }

 private:
  /// Loose enough for an iterative solver, and far tighter than any mistake.
  static constexpr double solver_tolerance = 1e-6;

  void check(const char* name, Callback<std::string()> problem) {
    try {
      checks_.push_back({name, problem()});
    } catch (const std::exception& error) {
      checks_.push_back({name, join({"it threw: ", error.what()})});
    }
  }

  static VectorXd predict(const ModelOf<E>& model, const MatrixXd& x) { return as_targets(model.predict(x)); }
  [[nodiscard]] VectorXd fitted() const { return predict(estimator_.fit(x_, y_), x_); }

  [[nodiscard]] std::string finite() const {
    const VectorXd values = fitted();
    if (values.size() != x_.rows()) return join({"there are ", values.size(), " for ", x_.rows(), " rows"});
    return all_finite(values.data(), values.size()) ? "" : "some are NaN or infinite";
  }

  [[nodiscard]] std::string repeatable() const {
    const auto first = estimator_.fit(x_, y_);
    const VectorXd before = predict(first, x_);
    VectorXd other_y = y_;
    std::reverse(other_y.data(), other_y.data() + other_y.size());
    static_cast<void>(estimator_.fit(x_, other_y));
    if (std::string problem = disagreement(predict(first, x_), before, 0); !problem.empty())
      return "after another fit, " + problem;
    return disagreement(fitted(), before, 0);
  }

  [[nodiscard]] std::string independent_of_batching() const {
    const auto model = estimator_.fit(x_, y_);
    VectorXd singly(x_.rows());
    for (Index i = singly.size() - 1; i >= 0; --i) {
      const VectorXd one = predict(model, select_rows(x_, {&i, 1}));
      if (one.size() != 1) return join({"there are ", one.size(), " predictions for one row"});
      singly[i] = one[0];
    }
    return disagreement(singly, predict(model, x_), 1e-9);
  }

  [[nodiscard]] std::string owns_its_data() const {
    MatrixXd x = x_;
    VectorXd y = y_;
    const auto model = estimator_.fit(x, y);
    const VectorXd before = predict(model, x_);
    set_zero(x);
    set_zero(y);
    return disagreement(predict(model, x_), before, 0);
  }

  [[nodiscard]] std::string weights_equal_repeats() const {
    Indices rows;
    for (Index i = 0; i < counts_.size(); ++i) rows.insert(rows.end(), static_cast<std::size_t>(counts_[i]), i);
    // These outlive the model, in case it does not own its data.
    const MatrixXd x = select_rows(x_, rows);
    const VectorXd y = select(y_, rows);
    const auto repeated = for_rows(estimator_, rows).fit(x, y);
    return disagreement(predict(fit_estimator("check_estimator", estimator_, x_, y_, {.weights = &counts_}), x_),
                        predict(repeated, x_), solver_tolerance);
  }

  [[nodiscard]] std::string fast_equals_plain(const Options& options) const {
    std::vector<E> candidates{estimator_};
    if constexpr (PathEstimator<LastOf<StepsOf<E>>>) {
      // A parameter that ascends towards richer models, such as a number of components, may have a limit.
      constexpr bool ascends = path_parameter_of<LastOf<StepsOf<E>>>().order == PathOrder::ascending;
      for (const double factor : {0.01, 10.0, 0.3, 0.001, 3.0}) {
        const double value = path_value(estimator_);
        candidates.push_back(with_path_value(estimator_, ascends ? std::ceil(value / (1 + factor)) : value * factor));
      }
    }
    std::vector<PlainOnly<E>> plain;
    plain.reserve(candidates.size());
    for (const E& candidate : candidates) plain.push_back({candidate});
    // Leave-one-out is k-fold with a fold per row.
    for (const KFold& folds : {KFold{}, KFold{.folds = std::min<Index>(x_.rows(), 200)}}) {
      const auto fast = grid_search(candidates, x_, y_, folds, options);
      const auto slow = grid_search(plain, x_, y_, folds, options);
      std::string problem = disagreement(fast.mean_scores(), slow.mean_scores(), solver_tolerance);
      if (problem.empty())
        problem = disagreement(predict(fast.best_model(), x_),
                               predict(fit_estimator("check_estimator", fast.best_estimator(), x_, y_,
                                                     {.weights = optional_weights(options.weights)}),
                                       x_),
                               solver_tolerance);
      if (!problem.empty()) return join({"with ", folds.folds, " folds, ", problem});
    }
    return {};
  }

  const E& estimator_;
  MatrixXd x_;
  VectorXd y_;
  VectorXd counts_;
  std::vector<EstimatorReport::Check> checks_;
};

}  // namespace foldwise::detail
