#pragma once

#include <foldwise/detail/base/classes.hpp>
#include <foldwise/detail/base/context.hpp>
#include <foldwise/detail/data/columns.hpp>
#include <foldwise/detail/data/feature_map.hpp>
#include <foldwise/detail/data/source.hpp>

namespace foldwise::detail {

/// The columns of one call, read a block at a time: first the features, which are X or what a `FeatureMap` makes of it,
/// and then the targets. It borrows everything.
struct Dataset {
  std::string_view caller;
  const Source* x = nullptr;
  ConstView y = {};
  const VectorXd* weights = nullptr;
  const FeatureMap* feature_map = nullptr;
  std::uint64_t memory_limit = default_memory_limit;
  /// Whether X goes to a step that takes NaN for a missing value, and does its own checking.
  bool may_have_missing = false;
  ProgressMeter* meter = nullptr;

  /// Long loops call this, so that the caller of a search hears of them and can cancel.
  void poll() const {
    if (meter != nullptr) meter->poll();
  }

  /// For a fit on all the rows.
  [[nodiscard]] FitContext context() const { return {weights, memory_limit, meter}; }

  [[nodiscard]] Index rows() const { return x->rows(); }
  [[nodiscard]] Index features() const { return feature_map != nullptr ? feature_map->size() : x->cols(); }
  /// Whether a value of X that is not allowed is sure to show in the features' sums.
  [[nodiscard]] bool shows_bad_inputs() const { return features() > 0; }
  [[nodiscard]] Index targets() const { return y.cols; }
  [[nodiscard]] Index columns() const { return features() + targets(); }
  [[nodiscard]] double weight(Index row) const { return weights != nullptr ? (*weights)[row] : 1; }
  [[nodiscard]] const SparseOperations* sparse() const { return feature_map == nullptr ? x->sparse() : nullptr; }
  /// Whether a feature map makes features that are mostly zeros.
  [[nodiscard]] bool is_banded() const { return feature_map != nullptr && feature_map->layout().is_sparse; }
  [[nodiscard]] bool is_sparse() const { return is_banded() || sparse() != nullptr; }
  /// The number of non-zero features in all the rows, if they are sparse. It is an estimate if they are banded.
  [[nodiscard]] Index nonzeros() const {
    if (!is_banded()) return sparse()->nonzeros();
    return rows() * (std::ssize(layout().dense) + static_cast<Index>(std::ceil(layout().mean_entries)));
  }
  /// How sparse features divide into dense ones and bands.
  [[nodiscard]] const RowLayout& layout() const { return is_banded() ? feature_map->layout() : sparse()->layout(); }
  [[nodiscard]] ConstView in_place() const { return feature_map == nullptr ? x->in_place() : ConstView{}; }

  /// The size of X, in doubles. A sparse entry counts twice, for its index.
  [[nodiscard]] Index stored_values() const { return is_sparse() ? 2 * nonzeros() : rows() * features(); }

  [[nodiscard]] Dataset expanded(const FeatureMap* map) const {
    Dataset result = *this;
    result.feature_map = map;
    return result;
  }

  [[nodiscard]] VectorXd weights_of(IndexSpan chosen) const {
    return weights != nullptr ? select(*weights, chosen) : filled(std::ssize(chosen), 1);
  }

  [[nodiscard]] VectorXd roots_of(IndexSpan chosen) const;

  /// The chosen rows that have any weight. The others must not affect a fit, whatever their values.
  [[nodiscard]] Indices weighted(Indices chosen) const;

  /// Features come before targets in `chosen`.
  void read(IndexSpan chosen_rows, IndexSpan chosen, View block) const;

  /// Reads the elements as they stand in `centring`, each row times its element of `roots`.
  void read(IndexSpan chosen_rows, IndexSpan chosen, const Centring& centring, const double* roots, View block) const;

  /// Reads the non-zeros in the bands of `layout()`.
  void read_entries(IndexSpan chosen_rows, RowEntries& entries) const;

  /// Throws if a value of X is not finite, unless the feature map takes it. `features` says what those may hold.
  void check_inputs(Allowed features = Allowed::finite) const;

  /// Checks all but the values of X, which a fit checks through their sums.
  void check_arguments() const;
  void check_rows_and_weights() const;

  void check_features() const {
    if (!may_have_missing) x->check(caller);
  }
};

/// The distinct labels among all the targets.
inline Classes classes_in(const Dataset& data) {
  return {data.caller, "y", {data.y.data, to_size(data.y.rows * data.y.cols)}};
}

/// Checks everything but the values of X. The result borrows the arguments.
Dataset checked_dataset(std::string_view caller, const Source& x, ConstView y, const FitContext& context,
                        bool may_have_missing = false);

/// Whether cross-products of the features are the economical summary of `rows` rows.
bool suits_moments(const Dataset& data, Index rows);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/data/dataset.ipp>
#endif
