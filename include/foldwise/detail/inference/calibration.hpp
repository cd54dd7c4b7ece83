#pragma once

#include <foldwise/detail/search/nested_splitter.hpp>
#include <foldwise/detail/search/search.hpp>
#include <foldwise/selection/holdout.hpp>

namespace foldwise::detail {

/// ceil(coverage (rows + 1))
inline Index conformal_rank(double coverage, Index rows) { return share_rounded_up(coverage, rows + 1); }

/// Throws if the rank is past the last row, which would make the interval the whole line.
Index checked_conformal_rank(std::string_view caller, double coverage, Index rows);

/// Checks absolute residuals, and puts them in ascending order.
void sort_residuals(std::string_view caller, std::string_view name, VectorXd& residuals);
Index total_size(const std::vector<VectorXd>& lists);

/// The CV+ bounds of each row, whose predictions by the folds' models are a column of `centres`. Destroys those.
void bound_rows(const std::vector<VectorXd>& residuals, Index rank, View centres, double* lower, double* upper);

/// By fold, the absolute residuals of the test rows that have any weight.
std::vector<VectorXd> absolute_residuals(const Dataset& data, const Folds& folds, const MatrixXd& predictions);
void check_one_split(std::string_view caller, const Folds& folds);
void check_partition(std::string_view caller, const Folds& folds);

/// Cross-validates, and returns `finish(search, each fold's model, each fold's absolute residuals)`.
template <template <class, class> class Wrapper, class E, class S, class X, class Y, class Finish>
auto calibrate(std::string_view caller, const Wrapper<E, S>& method, const X& x, const Y& y, const FitContext& context,
               void (*check)(std::string_view, const Folds&), const Finish& finish) {
  if constexpr (check_types<E, X, Y, S>()) {
    check_regressor<E, X>(caller, method.estimator);
    const auto inputs = checked_inputs<E>(caller, x, y, context);
    // Calibrating on the relatives of training rows would make the intervals far too narrow.
    RowSelection rows = method.rows;
    if constexpr (std::same_as<S, Holdout>) rows = rows.with_groups_as_copies(2);
    if constexpr (std::same_as<S, KFold>) rows = rows.with_groups_as_copies(method.splitter.folds);
    const Folds folds = folds_of(inputs.data, NestedSplitter<S>{method.splitter, rows});
    check(caller, folds);
    Search search(cut_to_rows(std::vector<E>(1, method.estimator), method.rows), inputs, folds);
    std::vector<typename decltype(search)::Model> models;
    const FoldPredictions predictions = search.predict(&models);
    if (!predictions.left_out.folds.empty()) predictions.left_out.raise();
    return finish(search, std::move(models), absolute_residuals(inputs.data, folds, predictions.values));
  }
}

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/inference/calibration.ipp>
#endif
