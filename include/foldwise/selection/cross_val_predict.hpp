#pragma once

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
    const auto inputs = detail::checked_inputs<E>(caller, x, y, detail::context_from(options));
    const detail::Folds folds = detail::folds_of(inputs.data, splitter);
    if (!folds.tests_no_row_twice())
      detail::reject(caller, "the splitter tests some row more than once, so that row has no one prediction");
    detail::Search search(std::vector<E>(1, estimator), inputs, folds, options.progress);
    const auto [values, places, left_out] = search.predict();
    if (places.empty() || (places.size() < folds.tested().size() && folds.tests_each_row_once())) left_out.raise();
    detail::Indices place_of_row(detail::to_size(x.rows()), -1);
    for (const Index place : places) detail::at(place_of_row, detail::at(folds.tested(), place)) = place;
    detail::Indices rows = detail::consecutive(x.rows());
    detail::erase_where(rows, [&](Index row) { return detail::at(place_of_row, row) < 0; });

    using Predicted = detail::PredictionScalar<typename decltype(search)::Model, detail::FeaturesOf<X>>;
    using Scalar = std::conditional_t<std::integral<Predicted>, Predicted, detail::OutputScalar<X>>;
    using Values = Eigen::Matrix<Scalar, Eigen::Dynamic, VectorData<Y> ? 1 : Eigen::Dynamic>;
    const Eigen::MatrixXd predictions = detail::select_rows(values, detail::select(place_of_row, rows));
    return OutOfFold<Values>(predictions.cast<Scalar>(), std::move(rows));
  }
}

}  // namespace foldwise
