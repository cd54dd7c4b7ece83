#pragma once

#include <foldwise/numerics/tridiagonal.hpp>
#include <foldwise/solvers/ridge_system.hpp>

namespace foldwise::detail {

/// Solves a ridge system for a band of alphas from the factor R at the least of them. With B = R^-1 and S = B' B,
///     (M + alpha)^-1 = B (I + (alpha - least) S)^-1 B',
/// so one tridiagonal reduction of S serves them all. The bad scaling and conditioning of M stay in R, where they do
/// no harm; the matrix in the middle is well conditioned for as long as the band lasts.
class AlphaBand {
 public:
  explicit AlphaBand(const ShiftedFactor& least)
      : least_(least), inverse_(invert_upper(least.r)), reduced_(normalised_gram()) {}

  [[nodiscard]] bool covers(double alpha) const {
    return shift(alpha) * reduced_.eigenvalue_bound() <= condition_limit;
  }

  /// `reduced()` holds S divided by a constant; this is alpha - least, times that constant.
  [[nodiscard]] double shift(double alpha) const { return (alpha - least_.alpha) * unit_; }
  [[nodiscard]] double unit() const { return unit_; }
  [[nodiscard]] const Tridiagonal& reduced() const { return reduced_; }
  [[nodiscard]] const MatrixXd& inverse() const { return inverse_; }

  /// Column `alpha * targets + target` is the solution for that pair.
  [[nodiscard]] MatrixXd solutions(std::span<const double> alphas) const {
    const Index targets = least_.z.cols();
    MatrixXd rotated = least_.z;
    reduced_.multiply_by_transposed_q(rotated);
    VectorXd shifts(std::ssize(alphas) * targets);
    MatrixXd rows(shifts.size(), reduced_.size());
    for (Index i = 0; i < rows.rows(); ++i) shifts[i] = shift(at(alphas, i / targets));
    for (Index k = 0; k < rows.cols(); ++k) {
      for (Index i = 0; i < rows.rows(); i += targets)
        copy(view(rotated).row_range(k, 1).transposed(), view(rows).block(i, k, targets, 1));
    }
    reduced_.solve_shifted(shifts, rows);
    MatrixXd result = to_matrix(view(rows).transposed());
    reduced_.multiply_by_q(result);
    solve_upper(least_.r, view(result));
    return result;
  }

 private:
  /// The lower triangle of S, scaled to a greatest diagonal of 1.
  MatrixXd normalised_gram() {
    constexpr Index height = 48;
    const Index n = inverse_.rows();
    MatrixXd s = zeros(n, n);
    for (Index first = 0; first < n; first += height) {
      const ConstView rows = view(inverse_).block(first, first, std::min(height, n - first), n - first);
      add_product(view(s).block(first, first, rows.cols, rows.cols), rows.transposed(), rows, 1, Part::lower);
    }
    for (Index j = 0; j < n; ++j) unit_ = std::max(unit_, s(j, j));
    set_scaled(s.data(), 1 / unit_, s.data(), s.size());
    return s;
  }

  const ShiftedFactor& least_;
  MatrixXd inverse_;
  double unit_ = std::numeric_limits<double>::min();
  Tridiagonal reduced_;
};

/// Cuts descending `alphas` into bands, and calls `visit(first, count, factor, band)` for each, where the factor is
/// that of the band's least alpha. A band costs about as much as `least_band` factors; with fewer alphas left, they go
/// one at a time and `band` is null.
inline void for_each_band(const RidgeSystem& system, std::span<const double> alphas, Index least_band,
                          Callback<void(Index, Index, const ShiftedFactor&, const AlphaBand*)> visit) {
  for (Index end = std::ssize(alphas); end > 0;) {
    const ShiftedFactor factor = system.factor(at(alphas, end - 1));
    Index first = end - 1;
    if (end >= least_band && system.size() > 0) {
      const AlphaBand band(factor);
      while (first > 0 && band.covers(at(alphas, first - 1))) --first;
      visit(first, end - first, factor, end - first > 1 ? &band : nullptr);
    } else {
      visit(first, 1, factor, nullptr);
    }
    end = first;
  }
}

}  // namespace foldwise::detail
