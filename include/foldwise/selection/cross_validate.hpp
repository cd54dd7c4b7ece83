#pragma once

#include <foldwise/detail/search/search.hpp>

namespace foldwise {

/// The scores of one estimator.
template <class Model>
class CrossValidation {
 public:
  CrossValidation(detail::ScoreTable table, std::vector<Model> models)
      : table_(std::move(table)),
        scores_(detail::to_matrix(detail::view(table_.scores()).transposed())),
        models_(std::move(models)) {}

  /// One per fold, or one in all if the metric is pooled. A fold of no weight has NaN, and does not count.
  [[nodiscard]] const Eigen::VectorXd& scores() const& { return scores_; }
  [[nodiscard]] Eigen::VectorXd scores() const&& { return scores_; }
  /// Each fold counts by the mean weight of its test rows.
  [[nodiscard]] double mean() const { return table_.means()[0]; }
  /// Throws unless there are two folds or more.
  [[nodiscard]] double standard_error() const { return table_.standard_error("CrossValidation::standard_error", 0); }
  /// The folds whose training rows had only one class. They have the score NaN, and do not count.
  [[nodiscard]] std::vector<Index> left_out_folds() const { return table_.left_out().folds; }

  /// One per fold that is not left out if `Options::keep_models` was set, and otherwise none.
  [[nodiscard]] const std::vector<Model>& models() const& { return models_; }
  [[nodiscard]] std::vector<Model> models() && { return std::move(models_); }
  [[nodiscard]] std::vector<Model> models() const&& { return models_; }
  [[nodiscard]] Method method() const { return table_.method(); }

 private:
  detail::ScoreTable table_;
  Eigen::VectorXd scores_;
  std::vector<Model> models_;
};

/// Fits `estimator` on the training rows of each split and scores it on the test rows. A tuple of metrics gives an
/// array of results from the same fits; the first has any models that are kept.
template <class E, FeatureData X, DenseData Y, class S, class M>
[[nodiscard]] auto cross_validate(const E& estimator, const X& x, const Y& y, const S& splitter, const M& metric,
                                  const Options& options = {}) {
  if constexpr (detail::check_types<E, X, Y, S, M>()) {
    constexpr const char* caller = "cross_validate";
    using Model = typename detail::Search<E, X, Y>::Model;
    const auto inputs = detail::checked_inputs<E>(caller, x, y, detail::context_from(options));
    const detail::Folds folds = detail::folds_of(inputs.data, splitter);
    detail::Search search(std::vector<E>(1, estimator), inputs, folds, options.progress);
    std::vector<Model> models;
    std::vector<detail::ScoreTable> tables = search.score(
        detail::scorings_for<X, Y>(caller, search.candidates(), metric), options.keep_models ? &models : nullptr);
    for (const detail::ScoreTable& table : tables) {
      if (table.failure(0)) table.failure(0).raise(caller);
    }
    if constexpr (detail::MetricList<M>::is_tuple) {
      return [&]<std::size_t... I>(std::index_sequence<I...>) {
        return std::array{CrossValidation<Model>(std::move(tables[I]), std::exchange(models, {}))...};
      }(std::make_index_sequence<std::tuple_size_v<M>>());
    } else {
      return CrossValidation<Model>(std::move(tables.front()), std::move(models));
    }
  }
}

/// With the default metric: `zero_one_loss` if the predictions are integers, and otherwise `mean_squared_error`.
template <class E, FeatureData X, DenseData Y, class S>
[[nodiscard]] auto cross_validate(const E& estimator, const X& x, const Y& y, const S& splitter,
                                  const Options& options = {}) {
  return cross_validate(estimator, x, y, splitter, detail::DefaultMetric{}, options);
}

}  // namespace foldwise
