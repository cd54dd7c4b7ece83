#pragma once

#include <foldwise/detail/algebra/triangular.hpp>
#include <foldwise/detail/solvers/lasso/active_set.hpp>

namespace foldwise::detail {

/// Makes room for a square of `size` at the top left of `matrix`, keeping the square of `used` that is there.
inline void reserve_square(MatrixXd& matrix, Index used, Index size) {
  if (size <= matrix.rows()) return;
  MatrixXd larger = allocate(size + size / 2 + 1, size + size / 2 + 1);
  copy(view(matrix).block(0, 0, used, used), larger);
  matrix.swap(larger);
}

/// The candidate columns of a solve, with their inner products.
struct WorkingSet {
  Indices features;      ///< By slot.
  MatrixXd gram;         ///< A' A, in the top left corner.
  VectorXd with_target;  ///< A' y.
  double target_length = 0;
};

/// A bound on the rounding error of a correlation that comes from products of columns, relative to the column's length
/// times |y| + sum of |w[j]| |A[j]|.
inline constexpr double correlation_rounding = 64 * epsilon;

/// The Cholesky factor of the active columns' Gram matrix. It is fast, but it squares the condition number.
class CholeskyFactor final : public ActiveFactor {
 public:
  explicit CholeskyFactor(const WorkingSet& set) : set_(set) {}

  bool set_ridge(const VectorXd& ridge) override {
    bool changed = false;
    for (const Index slot : active()) changed = changed || ridge[slot] != ridge_[slot];
    ridge_ = ridge;
    if (!changed) return true;
    for (Index j = 0; j < size(); ++j) {
      gather(at(active(), j), j + 1, &r_(0, j));
      r_(j, j) += ridge_[at(active(), j)];
    }
    return cholesky_in_place(view(r_).block(0, 0, size(), size()));
  }

  void append(IndexSpan slot_list) override {
    constexpr double least_pivot = 1e-8;  // below this, half the digits are gone and a column counts as dependent
    const Index old_size = size();
    reserve_square(r_, old_size, old_size + std::ssize(slot_list));
    // A long list goes in parts, so that most of the work is in the blocked solve.
    constexpr Index part = 48;
    if (std::ssize(slot_list) > part) {
      for (Index first = 0; first < std::ssize(slot_list); first += part) append(slice(slot_list, first, part));
      return;
    }
    const View columns = view(r_).block(0, old_size, old_size, std::ssize(slot_list));
    for (Index k = 0; k < columns.cols && old_size > 0; ++k) gather(at(slot_list, k), old_size, columns.column(k));
    solve_transposed(factor(), columns);
    for (Index k = 0; k < std::ssize(slot_list); ++k) {
      const Index slot = at(slot_list, k);
      double* column = &r_(0, size());
      if (size() < old_size + k) std::copy_n(&r_(0, old_size + k), old_size, column);
      for (Index i = old_size; i < size(); ++i)
        column[i] = (set_.gram(at(active(), i), slot) - dot(&r_(0, i), column, i)) / r_(i, i);
      const double pivot = diagonal(slot) - dot(column, column, size());
      if (pivot <= least_pivot * diagonal(slot)) continue;
      column[size()] = std::sqrt(pivot);
      active_.push_back(slot);
    }
  }

  void remove(Index position) override {
    MatrixXd rotations(2, size());  // the cosine and sine that cleared each column
    for (Index j = position; j + 1 < size(); ++j) {
      double* column = &r_(0, j);
      std::copy_n(&r_(0, j + 1), j + 2, column);
      for (Index i = position; i < j; ++i) Rotation{rotations(0, i), rotations(1, i)}.apply(column[i], column[i + 1]);
      const Rotation rotation = Rotation::eliminating(column[j], column[j + 1]);
      rotations(0, j) = rotation.c;
      rotations(1, j) = rotation.s;
    }
    active_.erase(active().begin() + position);
  }

  /// Deactivates every column, and frees the memory.
  void release() {
    active_.clear();
    r_.resize(0, 0);
  }

  VectorXd minimiser(const VectorXd& penalty_gradient) override {
    VectorXd w = select(set_.with_target, active());
    add_scaled(w, -1, penalty_gradient);
    solve_factored(factor(), w.data());
    by_slot_ = scattered(w);
    rounding_scale_ = set_.target_length;
    for (Index i = 0; i < size(); ++i) rounding_scale_ += std::abs(w[i]) * length(at(active(), i));
    return w;
  }

  [[nodiscard]] double correlation(Index slot) const override {
    return set_.with_target[slot] - dot(&set_.gram(0, slot), by_slot_.data(), by_slot_.size());
  }

  [[nodiscard]] double rounding_error(Index slot) const override {
    return correlation_rounding * length(slot) * rounding_scale_;
  }
  [[nodiscard]] double length(Index slot) const override { return std::sqrt(set_.gram(slot, slot)); }

  [[nodiscard]] Dependence dependence(Index slot) const override {
    VectorXd column(size());
    gather(slot, size(), column.data());
    solve_transposed(factor(), column.data());
    const double pivot = std::abs(diagonal(slot) - dot(column, column));
    solve_upper(factor(), column.data());
    return {std::move(column), pivot + correlation_rounding * diagonal(slot)};
  }

  /// The regression of each of these inactive columns on the active ones.
  [[nodiscard]] MatrixXd regressions(IndexSpan slot_list) const {
    MatrixXd result = select(set_.gram, active(), slot_list);
    solve_factored(factor(), view(result));
    return result;
  }

  /// Multiplies a vector, given by slot, by the inverse of the factored matrix. Its inactive elements become 0.
  void solve(VectorXd& by_slot) const {
    VectorXd values = select(by_slot, active());
    solve_factored(factor(), values.data());
    by_slot = scattered(values);
  }

  /// Appends one column. Returns, by slot, the combination of columns that is its part orthogonal to the others, of
  /// unit length; or zeros if it is dependent.
  VectorXd append_orthogonalised(Index slot) {
    const Index before = size();
    append({&slot, 1});
    VectorXd last = filled(size(), 0);
    if (size() == before) return scattered(last);
    last[before] = 1;
    solve_upper(factor(), last.data());
    return scattered(last);
  }

 private:
  [[nodiscard]] double diagonal(Index slot) const { return set_.gram(slot, slot) + ridge_[slot]; }
  [[nodiscard]] ConstView factor() const { return view(r_).block(0, 0, size(), size()); }

  /// Turns values by position into values by slot.
  [[nodiscard]] VectorXd scattered(const VectorXd& values) const {
    VectorXd by_slot = filled(std::ssize(set_.features), 0);
    for (Index i = 0; i < size(); ++i) by_slot[at(active(), i)] = values[i];
    return by_slot;
  }

  /// The products of a column with the first `count` active ones.
  void gather(Index slot, Index count, double* result) const {
    for (Index i = 0; i < count; ++i) result[i] = set_.gram(at(active(), i), slot);
  }

  const WorkingSet& set_;
  MatrixXd r_;
  VectorXd ridge_;
  VectorXd by_slot_;  ///< The last minimiser.
  double rounding_scale_ = 0;
};

}  // namespace foldwise::detail
