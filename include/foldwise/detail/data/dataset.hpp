#pragma once

#include <foldwise/detail/data/monomials.hpp>
#include <foldwise/detail/data/sparse_source.hpp>

namespace foldwise::detail {

/// The columns of one call, read a block at a time: first the features, which are X or monomials of it, and then the
/// targets. It borrows everything.
struct Dataset {
  std::string_view caller;
  const Source* x = nullptr;
  ConstView y = {};
  const VectorXd* weights = nullptr;
  const Monomials* monomials = nullptr;
  std::uint64_t memory_limit = default_memory_limit;
  /// Whether X goes to a step that takes NaN for a missing value, and does its own checking.
  bool may_have_missing = false;
  ProgressMeter* meter = nullptr;

  void count_fits(Index fits) const {
    if (meter != nullptr) meter->advance(fits);
  }

  /// For a fit on all the rows.
  [[nodiscard]] FitContext context() const { return {weights, memory_limit}; }

  [[nodiscard]] Index rows() const { return x->rows(); }
  [[nodiscard]] Index features() const { return monomials != nullptr ? monomials->size() : x->cols(); }
  [[nodiscard]] Index targets() const { return y.cols; }
  [[nodiscard]] Index columns() const { return features() + targets(); }
  [[nodiscard]] double weight(Index row) const { return weights != nullptr ? (*weights)[row] : 1; }
  [[nodiscard]] const SparseOperations* sparse() const { return monomials == nullptr ? x->sparse() : nullptr; }
  [[nodiscard]] ConstView in_place() const { return monomials == nullptr ? x->in_place() : ConstView{}; }

  /// The size of X, in doubles. A sparse entry counts twice, for its index.
  [[nodiscard]] Index stored_values() const {
    return sparse() != nullptr ? 2 * sparse()->nonzeros() : rows() * features();
  }

  [[nodiscard]] Dataset expanded(const Monomials* table) const {
    Dataset result = *this;
    result.monomials = table;
    return result;
  }

  [[nodiscard]] VectorXd weights_of(IndexSpan chosen) const {
    return weights != nullptr ? select(*weights, chosen) : filled(std::ssize(chosen), 1);
  }

  [[nodiscard]] VectorXd roots_of(IndexSpan chosen) const {
    VectorXd roots = weights_of(chosen);
    if (weights != nullptr) roots = square_roots(roots);
    return roots;
  }

  /// The chosen rows that have any weight. The others must not affect a fit, whatever their values.
  [[nodiscard]] Indices weighted(Indices chosen) const {
    if (weights != nullptr) std::erase_if(chosen, [this](Index row) { return weight(row) == 0; });
    return chosen;
  }

  /// Features come before targets in `chosen`.
  void read(IndexSpan chosen_rows, IndexSpan chosen, View block) const {
    Index count = std::ssize(chosen);
    for (; count > 0 && at(chosen, count - 1) >= features(); --count) {
      const ConstView target = y.column_range(at(chosen, count - 1) - features(), 1);
      for (Index i = 0; i < block.rows; ++i) block(i, count - 1) = target(at(chosen_rows, i), 0);
    }
    if (count == 0 || block.rows == 0) return;
    if (monomials == nullptr) return x->read(chosen_rows, slice(chosen, 0, count), block.column_range(0, count));
    Scratch scratch;
    const View inputs = scratch.block(block.rows, x->cols());
    x->read(chosen_rows, consecutive(x->cols()), inputs);
    for (Index j = 0; j < count; ++j) {
      double* column = block.column(j);
      const double* so_far = nullptr;
      monomials->for_each_factor(at(chosen, j), [&](Index input) {
        if (so_far != nullptr) set_products(column, so_far, inputs.column(input), block.rows);
        so_far = so_far != nullptr ? column : inputs.column(input);
      });
      if (so_far != column) std::copy_n(so_far, block.rows, column);
    }
  }

  /// Reads the elements as they stand in `centring`, each row times its element of `roots`.
  FOLDWISE_OUT_OF_LINE void read(IndexSpan chosen_rows, IndexSpan chosen, const Centring& centring, const double* roots,
                                 View block) const {
    read(chosen_rows, chosen, block);
    for (Index j = 0; j < block.cols; ++j) {
      const Index column = at(chosen, j);
      recentre(block.column(j), centring.origin[column], centring.offset[column], centring.scale[column], roots,
               block.rows);
    }
  }

  /// Checks all but the values of X, which a fit checks through their sums.
  FOLDWISE_OUT_OF_LINE void check_arguments() const {
    check_shapes(caller, rows(), x->cols(), y.rows, y.cols);
    if (y.row_step != 1 || y.cols > 1 || !all_finite(y.data, y.rows)) check_finite(caller, "y", y);
    check_rows_and_weights();
  }

  void check_rows_and_weights() const {
    check_has_rows(caller, rows(), x->cols());
    if (weights == nullptr) return;
    check_weights(caller, *weights, rows());
    if (least_of(*weights) == 0) check_features();
  }

  void check_features() const {
    if (!may_have_missing) x->check(caller);
  }
};

}  // namespace foldwise::detail
