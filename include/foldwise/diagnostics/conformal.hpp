#pragma once

#include <foldwise/diagnostics/conformal_models.hpp>
#include <foldwise/selection/leave_one_out.hpp>

namespace foldwise {

/// Split conformal prediction: fits `estimator` on the training rows of one split, and calibrates on the others. If the
/// rows are exchangeable, an interval holds a new target with at least the probability asked for.
///
/// Weights reach the fit. A calibration row counts once whatever its weight, unless that is 0.
template <class E, Splitter S = Holdout>
struct SplitConformal {
  E estimator = {};
  S splitter = {};
  /// Set by `for_rows`, so that copies of a row stay on one side of the split.
  RowSelection rows = {};

  template <FeatureData X, VectorData Y>
    requires detail::AcceptsFeatures<E, X>
  [[nodiscard]] auto fit(const X& x, const Y& y) const {
    return fit_in({}, x, y);
  }

  template <FeatureData X, VectorData Y>
    requires detail::AcceptsFeatures<E, X>
  [[nodiscard]] auto fit(const X& x, const Y& y, const Numbers& weights) const {
    return fit_in({.weights = &weights}, x, y);
  }

  [[nodiscard]] SplitConformal for_rows(const RowSelection& chosen) const {
    return {estimator, splitter, rows.then(chosen)};
  }

  [[nodiscard]] bool simpler_than(const SplitConformal& other) const {
    return detail::simpler(estimator, other.estimator);
  }

  using fast_paths_of = SplitConformal;
  static constexpr bool samples_rows = true;
  static constexpr bool thread_safe = detail::ThreadSafe<E> && detail::ThreadSafe<S>;
  static constexpr bool accepts_sparse = detail::AcceptsSparse<E>;
  static constexpr bool accepts_missing = detail::AcceptsMissing<E>;

  template <FeatureData X, VectorData Y>
  [[nodiscard]] auto fit_in(const detail::FitContext& context, const X& x, const Y& y) const {
    return detail::calibrate("SplitConformal::fit", *this, x, y, context, detail::check_one_split,
                             [&](auto& /*search*/, auto models, auto residuals) {
                               return SplitConformalModel(std::move(models[0]), std::move(residuals[0]), x.cols());
                             });
  }
};

template <class E>
SplitConformal(E) -> SplitConformal<E>;
template <class E, class S>
SplitConformal(E, S) -> SplitConformal<E, S>;

/// CV+, which with `LeaveOneOut` is the jackknife+: every row serves both to fit and to calibrate. Intervals cover
/// about as often as asked, but what is guaranteed is only about 2 coverage - 1. Weights act as in `SplitConformal`.
template <class E, Splitter S = KFold>
struct CVPlus {
  E estimator = {};
  S splitter = {};
  /// Set by `for_rows`, so that copies of a row stay on one side of the split.
  RowSelection rows = {};

  template <FeatureData X, VectorData Y>
    requires detail::AcceptsFeatures<E, X>
  [[nodiscard]] auto fit(const X& x, const Y& y) const {
    return fit_in({}, x, y);
  }

  template <FeatureData X, VectorData Y>
    requires detail::AcceptsFeatures<E, X>
  [[nodiscard]] auto fit(const X& x, const Y& y, const Numbers& weights) const {
    return fit_in({.weights = &weights}, x, y);
  }

  [[nodiscard]] CVPlus for_rows(const RowSelection& chosen) const { return {estimator, splitter, rows.then(chosen)}; }

  [[nodiscard]] bool simpler_than(const CVPlus& other) const { return detail::simpler(estimator, other.estimator); }

  using fast_paths_of = CVPlus;
  static constexpr bool samples_rows = true;
  static constexpr bool thread_safe = detail::ThreadSafe<E> && detail::ThreadSafe<S>;
  static constexpr bool accepts_sparse = detail::AcceptsSparse<E>;
  static constexpr bool accepts_missing = detail::AcceptsMissing<E>;

  template <FeatureData X, VectorData Y>
  [[nodiscard]] auto fit_in(const detail::FitContext& context, const X& x, const Y& y) const {
    return detail::calibrate("CVPlus::fit", *this, x, y, context, detail::check_partition,
                             [&](auto& search, auto models, auto residuals) {
                               return CVPlusModel(search.refit(0), std::move(models), std::move(residuals), x.cols());
                             });
  }
};

template <class E>
CVPlus(E) -> CVPlus<E>;
template <class E, class S>
CVPlus(E, S) -> CVPlus<E, S>;

}  // namespace foldwise
