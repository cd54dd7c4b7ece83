#pragma once

#include <foldwise/detail/search/check_types.hpp>
#include <foldwise/detail/search/search.hpp>

namespace foldwise {

/// Out-of-fold predictions, as an Eigen vector or matrix that has a row for each of `tested_rows()`.
template <class Values>
class OutOfFold : public Values {
 public:
  OutOfFold(Values values, std::vector<Index> rows) : Values(std::move(values)), rows_(std::move(rows)) {}

  using Values::operator=;

  /// The rows of X that were predicted, in ascending order: all of them under `KFold` or `LeaveOneOut`.
  [[nodiscard]] std::vector<Index> tested_rows() const { return rows_; }

 private:
  std::vector<Index> rows_;
};

/// Each tested row's prediction by the model that was fitted without it. No row may be tested twice. If the splits test
/// every row, the result has every row; otherwise a fold that trains on one class is left out, as in a search.
template <class E, FeatureData X, DenseData Y, class S>
[[nodiscard]] auto cross_val_predict(const E& estimator, const X& x, const Y& y, const S& splitter,
                                     const Options& options = {}) {
  if constexpr (detail::check_types<E, X, Y, S>()) {
    constexpr const char* caller = "cross_val_predict";
    detail::Evaluation<E, X, Y> evaluation(caller, std::vector<E>(1, estimator), x, y, splitter, options);
    const detail::Folds& folds = evaluation.folds();
    if (!folds.tests_no_row_twice())
      detail::reject(caller, "the splitter tests some row more than once, so that row has no one prediction");
    detail::PredictionRecorder recorder(evaluation.data(), folds, 1);
    evaluation.run(recorder);
    if (recorder.failures().front()) recorder.failures().front().raise(caller);

    const detail::Indices places = recorder.predicted_places();
    if (places.empty() || (places.size() < folds.tested().size() && folds.tests_each_row_once()))
      recorder.left_out().raise();
    detail::Indices place_of_row(detail::to_size(x.rows()), -1);
    for (const Index place : places) detail::at(place_of_row, detail::at(folds.tested(), place)) = place;
    detail::Indices rows = detail::consecutive(x.rows());
    std::erase_if(rows, [&](Index row) { return detail::at(place_of_row, row) < 0; });

    using Predicted = detail::PredictionScalar<typename decltype(evaluation)::Model, detail::FeaturesOf<X>>;
    using Scalar = std::conditional_t<std::integral<Predicted>, Predicted, detail::OutputScalar<X>>;
    using Values = Eigen::Matrix<Scalar, Eigen::Dynamic, VectorData<Y> ? 1 : Eigen::Dynamic>;
    const Eigen::MatrixXd predictions = detail::select_rows(recorder.of(0), detail::select(place_of_row, rows));
    return OutOfFold<Values>(predictions.cast<Scalar>(), std::move(rows));
  }
}

}  // namespace foldwise
