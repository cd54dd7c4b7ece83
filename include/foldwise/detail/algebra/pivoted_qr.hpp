#pragma once

#include <foldwise/detail/algebra/triangular.hpp>

namespace foldwise::detail {

/// Returns the length of remainder that rounding alone can explain, for a column that is `combination` of the `basic`
/// columns plus a remainder. `noise` holds the length of each column's own rounding error.
inline double explained_by_rounding(const VectorXd& noise, Index column, IndexSpan basic, const VectorXd& combination) {
  double squared = square(noise[column]);
  for (Index k = 0; k < combination.size(); ++k) squared += square(combination[k] * noise[at(basic, k)]);
  return 2 * std::sqrt(squared);
}

/// A QR factorisation that finds which of the leading `noise.size()` columns are combinations of the others, up to
/// their rounding noise. The verdict does not depend on the columns' units. Pivots do: taking the longest remainder
/// first expresses small columns through large ones, which keeps minimum-norm solutions stable.
class PivotedQr {
 public:
  PivotedQr(MatrixXd matrix, const VectorXd& noise) : r_(std::move(matrix)), order_(consecutive(noise.size())) {
    Index undecided_end = noise.size();
    VectorXd remainders(noise.size());
    for (Index j = 0; j < undecided_end; ++j) remainders[j] = remainder(j);
    const auto exchange = [&](Index a, Index b) {
      if (a == b) return;
      std::swap_ranges(&r_(0, a), &r_(0, a) + r_.rows(), &r_(0, b));
      std::swap(at(order_, a), at(order_, b));
      std::swap(remainders[a], remainders[b]);
    };
    while (rank_ < undecided_end && rank_ < r_.rows()) {
      for (Index j = undecided_end - 1; j >= rank_; --j) {
        if (dismiss(j, remainders[j], 2 * noise[at(order_, j)])) exchange(j, --undecided_end);
      }
      if (rank_ == undecided_end) break;
      exchange(rank_, std::max_element(&remainders[rank_], remainders.data() + undecided_end) - remainders.data());
      VectorXd combination = to_matrix(view(r_).block(0, rank_, rank_, 1));
      solve_upper(view(r_).block(0, 0, rank_, rank_), combination.data());
      if (dismiss(rank_, remainders[rank_], explained_by_rounding(noise, at(order_, rank_), order_, combination))) {
        exchange(rank_, --undecided_end);
        continue;
      }
      eliminate(undecided_end, noise.size());
      for (Index j = rank_; j < undecided_end; ++j) remainders[j] = remainder(j);
    }
  }

  [[nodiscard]] Index rank() const { return rank_; }
  /// The original position of each pivoted column. The first `rank()` are independent.
  [[nodiscard]] const Indices& order() const { return order_; }
  /// The first `rank()` rows of R, with the columns that took no part in the pivoting last.
  [[nodiscard]] ConstView top() const { return view(r_).row_range(0, rank_); }

 private:
  [[nodiscard]] double remainder(Index j) const { return norm(view(r_).column(j) + rank_, r_.rows() - rank_); }

  /// If the remainder is noise, clears it and as much of the column above it as is noise too.
  bool dismiss(Index j, double remainder, double threshold) {
    if (remainder > threshold) return false;
    double cleared = 0;
    for (Index i = r_.rows() - 1; i >= 0; --i) {
      cleared += square(r_(i, j));
      if (i < rank_ && cleared > square(threshold)) break;
      r_(i, j) = 0;
    }
    return true;
  }

  void eliminate(Index dismissed_begin, Index dismissed_end) {
    const View r = r_;
    const Index below = r.rows - rank_ - 1;
    const Reflector reflector = Reflector::eliminating(r(rank_, rank_), &r(rank_, rank_) + 1, below);
    for (Index j = rank_ + 1; j < r.cols; ++j) {
      if (j < dismissed_begin || j >= dismissed_end) reflector.apply(r(rank_, j), &r(rank_, j) + 1);
    }
    std::fill_n(&r(rank_, rank_) + 1, below, 0.0);
    ++rank_;
  }

  MatrixXd r_;
  Indices order_;
  Index rank_ = 0;
};

}  // namespace foldwise::detail
