#pragma once

#include <foldwise/detail/algebra/householder.hpp>
#include <foldwise/detail/algebra/triangular.hpp>
#include <foldwise/detail/solvers/lasso/active_factor.hpp>

namespace foldwise::detail {

/// Makes room for a square of `size` in the corner of `matrix`, keeping the square of `used` that is there.
inline void reserve_square(MatrixXd& matrix, Index used, Index size) {
  if (size <= matrix.rows()) return;
  MatrixXd larger = allocate(size + size / 2 + 1, size + size / 2 + 1);
  copy(view(matrix).block(0, 0, used, used), larger);
  matrix.swap(larger);
}

/// The columns that the solver is attending to, with their products.
struct WorkingSet {
  Indices features;  ///< By slot.
  MatrixXd gram;     ///< A' A, in the top left corner.
  VectorXd with_target;
  double target_length = 0;
};

/// A bound on the rounding error of a correlation that comes from products of columns, relative to the column's length
/// times |y| + sum of |w[j]| |A[j]|.
inline constexpr double correlation_rounding = 64 * epsilon;

/// A face held as the Cholesky factor of the active columns' products: fast, but it squares the condition number.
class CholeskyFactor final : public ActiveFactor {
 public:
  explicit CholeskyFactor(const WorkingSet& set) : set_(set) {}

  bool set_ridge(const VectorXd& ridge) override {
    const bool changed =
        std::any_of(active().begin(), active().end(), [&](Index slot) { return ridge[slot] != ridge_[slot]; });
    ridge_ = ridge;
    if (!changed) return true;
    for (Index j = 0; j < size(); ++j) {
      gather(at(active(), j), j + 1, &r_(0, j));
      r_(j, j) += ridge_[at(active(), j)];
    }
    return cholesky_in_place(factor());
  }

  void append(IndexSpan slots) override {
    constexpr double least_pivot = 1e-8;
    const Index old_size = size();
    // A long list goes in parts, so that most of the work is in the blocked solve.
    constexpr Index part = 48;
    if (std::ssize(slots) > part) {
      reserve_square(r_, old_size, old_size + std::ssize(slots));
      for (Index first = 0; first < std::ssize(slots); first += part) append(slice(slots, first, part));
      return;
    }
    reserve_square(r_, old_size, old_size + std::ssize(slots));
    const View columns = view(r_).block(0, old_size, old_size, std::ssize(slots));
    for (Index k = 0; k < columns.cols && old_size > 0; ++k) gather(at(slots, k), old_size, columns.column(k));
    solve_transposed(factor(), columns);
    for (Index k = 0; k < std::ssize(slots); ++k) {
      const Index slot = at(slots, k);
      double* column = &r_(0, size());
      if (size() < old_size + k) std::copy_n(&r_(0, old_size + k), old_size, column);
      for (Index i = old_size; i < size(); ++i)
        column[i] = (set_.gram(at(active(), i), slot) - dot(&r_(0, i), column, i)) / r_(i, i);
      const double pivot = diagonal(slot) - dot(column, column, size());
      if (pivot <= least_pivot * diagonal(slot)) continue;
      column[size()] = std::sqrt(pivot);
      mutable_active().push_back(slot);
    }
  }

  void remove(Index position) override {
    std::vector<Rotation> rotations;
    for (Index j = position; j + 1 < size(); ++j) {
      double* column = &r_(0, j);
      std::copy_n(&r_(0, j + 1), j + 2, column);
      for (Index i = position; i < j; ++i) at(rotations, i - position).apply(column[i], column[i + 1]);
      rotations.push_back(Rotation::eliminating(column[j], column[j + 1]));
    }
    mutable_active().erase(active().begin() + position);
  }

  /// Empties the face, and frees its factor.
  void release() {
    mutable_active().clear();
    r_.resize(0, 0);
  }

  VectorXd minimiser(const VectorXd& pull) override {
    VectorXd w = select(set_.with_target, active());
    add_scaled(w, -1, pull);
    solve_factored(factor(), w.data());
    by_slot_ = filled(std::ssize(set_.features), 0);
    reach_ = set_.target_length;
    for (Index i = 0; i < size(); ++i) {
      by_slot_[at(active(), i)] = w[i];
      reach_ += std::abs(w[i]) * length(at(active(), i));
    }
    return w;
  }

  [[nodiscard]] double correlation(Index slot) const override {
    return set_.with_target[slot] - dot(&set_.gram(0, slot), by_slot_.data(), by_slot_.size());
  }

  [[nodiscard]] double slack(Index slot) const override { return correlation_rounding * length(slot) * reach_; }
  [[nodiscard]] double length(Index slot) const override { return std::sqrt(set_.gram(slot, slot)); }

  [[nodiscard]] Dependence dependence(Index slot) const override {
    VectorXd column(size());
    gather(slot, size(), column.data());
    const ConstView r = view(r_).block(0, 0, size(), size());
    solve_transposed(r, column.data());
    const double pivot = std::abs(diagonal(slot) - dot(column, column));
    solve_upper(r, column.data());
    return {std::move(column), pivot + correlation_rounding * diagonal(slot)};
  }

  /// The regression of each of these inactive columns on the active ones.
  [[nodiscard]] MatrixXd regressions(IndexSpan slots) const {
    MatrixXd result = select(set_.gram, active(), slots);
    solve_factored(view(r_).block(0, 0, size(), size()), view(result));
    return result;
  }

  /// Divides a vector, given by slot, by the active columns' products. Its other elements become 0.
  void solve(VectorXd& by_slot) const {
    VectorXd values = select(by_slot, active());
    const ConstView r = view(r_).block(0, 0, size(), size());
    solve_factored(r, values.data());
    by_slot.setZero();
    for (Index i = 0; i < size(); ++i) by_slot[at(active(), i)] = values[i];
  }

  /// Appends one column. Returns, by slot, the combination of columns that is its part orthogonal to the others, of
  /// unit length; or zeros if it is dependent.
  VectorXd append_orthogonalised(Index slot) {
    const Index before = size();
    append({&slot, 1});
    VectorXd by_slot = filled(std::ssize(set_.features), 0);
    if (size() == before) return by_slot;
    VectorXd last = filled(size(), 0);
    last[before] = 1;
    solve_upper(factor(), last.data());
    for (Index i = 0; i < size(); ++i) by_slot[at(active(), i)] = last[i];
    return by_slot;
  }

 private:
  [[nodiscard]] Index size() const { return std::ssize(active()); }
  [[nodiscard]] double diagonal(Index slot) const { return set_.gram(slot, slot) + ridge_[slot]; }
  View factor() { return view(r_).block(0, 0, size(), size()); }

  /// The products of a column with the first `count` active ones.
  void gather(Index slot, Index count, double* result) const {
    for (Index i = 0; i < count; ++i) result[i] = set_.gram(at(active(), i), slot);
  }

  const WorkingSet& set_;
  MatrixXd r_;
  VectorXd ridge_;
  VectorXd by_slot_;
  double reach_ = 0;
};

}  // namespace foldwise::detail
