#pragma once

#include <foldwise/detail/base/view.hpp>

namespace foldwise::detail {

/// Turns the columns of X into the features that a linear estimator sees, a block of rows at a time, so that the
/// expanded matrix is never held whole. A step that has one shares a search's pass over the data.
class FeatureMap {
 public:
  virtual ~FeatureMap() = default;

  /// The columns of X.
  [[nodiscard]] virtual Index inputs() const = 0;
  /// The features.
  [[nodiscard]] virtual Index size() const = 0;
  /// How many of the leading features are the inputs themselves.
  [[nodiscard]] virtual Index leading_inputs() const = 0;
  /// Whether the features of `other` are the leading ones of this map, whose moments then serve for both.
  [[nodiscard]] virtual bool starts_with(const FeatureMap& other) const = 0;

  /// Fills `block` with the chosen features of the rows in `inputs`. Both have contiguous columns.
  virtual void make_columns(ConstView inputs, IndexSpan features, View block) const = 0;
};

}  // namespace foldwise::detail
