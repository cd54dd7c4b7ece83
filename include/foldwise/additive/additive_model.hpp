#pragma once

#include <foldwise/additive/additive_fit.hpp>
#include <foldwise/preprocessing/column_transformer.hpp>

namespace foldwise {

/// A sum of one term for each column: a penalised cubic spline for a number, or a line if it has under five distinct
/// values, and shrunken effects for a category. X may have gaps, which get an effect of their own. Every term has its
/// own penalty, which `fit` chooses by cross-validation. Use it as `AdditiveModel` or `AdditiveClassifier`.
template <class Linear>
struct Additive {
  /// The columns that hold codes of levels.
  detail::ColumnList categories = {};
  /// The most knots of a spline.
  Index knots = 20;
  /// Any splitter that has up to about a hundred folds. The default is `InheritedFolds`.
  detail::AnySplitter splitter = {};
  /// Empty, or the names of the columns, such as a `Schema`'s features. Those that have levels are categories too.
  std::vector<Column> columns = {};
  /// Set by `for_rows`: the rows that it is fitted on, within a cross-validation or a bootstrap.
  RowSelection rows = {};

  template <DenseData X, VectorData Y>
  [[nodiscard]] AdditiveFit<Linear> fit(const X& x, const Y& y) const {
    return fit_in({}, x, y);
  }

  template <DenseData X, VectorData Y>
  [[nodiscard]] AdditiveFit<Linear> fit(const X& x, const Y& y, const Numbers& weights) const {
    return fit_in({.weights = &weights}, x, y);
  }

  [[nodiscard]] bool simpler_than(const Additive& other) const { return knots < other.knots; }

  [[nodiscard]] Additive for_rows(const RowSelection& chosen) const {
    return {categories, knots, splitter, columns, rows.then(chosen)};
  }

  using fast_paths_of = Additive;
  static constexpr bool thread_safe = true;
  static constexpr bool accepts_missing = true;
  static constexpr bool samples_rows = true;

  template <DenseData X, VectorData Y>
  [[nodiscard]] AdditiveFit<Linear> fit_in(const detail::FitContext& context, const X& x, const Y& y) const {
    constexpr bool classifies = std::same_as<Linear, LogisticModel>;
    const auto source = detail::source_of(x);
    const auto& targets = detail::as_targets(y);
    const detail::Dataset data = detail::checked_dataset(classifies ? "AdditiveClassifier::fit" : "AdditiveModel::fit",
                                                         *source, targets, context, true);
    auto [terms, fits] = detail::fit_additive(
        data, {categories, knots, splitter, columns, rows, classifies ? Link::logit : Link::identity});
    const Index features = fits.centre.size();
    return {std::move(terms), Linear(std::move(fits), features)};
  }
};

/// An additive regression, by least squares.
using AdditiveModel = Additive<LinearModel>;
/// An additive model of the log odds of the greater of two labels.
using AdditiveClassifier = Additive<LogisticModel>;

}  // namespace foldwise
