#pragma once

#include <foldwise/detail/algebra/tridiagonal.hpp>
#include <foldwise/detail/solvers/ridge/ridge_system.hpp>

namespace foldwise::detail {

/// Solves a ridge system for a band of alphas with one tridiagonal reduction: (M + alpha)^-1 = V (a + b T)^-1 V', where
/// only the numbers a and b depend on alpha.
///
/// If M + the least alpha is well conditioned as it stands, T is the reduction of that matrix. Otherwise, with its
/// factor R and B = R^-1, T is the reduction of S = B' B, because (M + alpha)^-1 = B (I + (alpha - least) S)^-1 B'. Bad
/// scaling and conditioning then stay in R, where they do no harm, and the band ends where the middle matrix would be
/// ill conditioned.
class AlphaBand {
 public:
  AlphaBand(const RidgeSystem& system, const ShiftedFactor& least)
      : least_(least),
        is_direct_(system.is_well_scaled(least)),
        reduced_(normalised(is_direct_ ? system.shifted_matrix(least.alpha) : inverse_gram(least.r))),
        right_side_(is_direct_ ? system.right_side() : least.z) {
    reduced_.multiply_by_transposed_q(right_side_);
    if (is_direct_) set_scaled(right_side_.data(), 1 / std::sqrt(unit_), right_side_.data(), right_side_.size());
  }

  [[nodiscard]] bool covers(double alpha) const {
    return is_direct_ || pencil(alpha).b * reduced_.eigenvalue_bound() <= condition_limit;
  }
  /// Factors a + b T.
  [[nodiscard]] TridiagonalFactor factor(double alpha) const { return reduced_.factor(pencil(alpha)); }

  [[nodiscard]] Pencil pencil(double alpha) const {
    const double rise = alpha - least_.alpha;
    return is_direct_ ? Pencil{rise / unit_, 1} : Pencil{1, rise * unit_};
  }

  /// Bounds on the eigenvalues of M + the least alpha. The greater may be infinite.
  [[nodiscard]] std::pair<double, double> eigenvalue_range() const {
    const double low = reduced_.eigenvalue_floor() * unit_;
    const double high = reduced_.eigenvalue_bound() * unit_;
    return is_direct_ ? std::pair(low, high) : std::pair(1 / high, low > 0 ? 1 / low : infinity);
  }

  /// The solutions in the columns of V. Column `alpha * targets + target` belongs to that pair.
  [[nodiscard]] MatrixXd coordinates(std::span<const double> alphas) const {
    const Index targets = right_side_.cols();
    std::vector<Pencil> pencils(alphas.size() * to_size(targets));
    MatrixXd rows(std::ssize(alphas) * targets, reduced_.size());
    for (Index i = 0; i < rows.rows(); ++i) at(pencils, i) = pencil(at(alphas, i / targets));
    for (Index k = 0; k < rows.cols(); ++k) {
      for (Index t = 0; t < targets; ++t) {
        for (Index i = t; i < rows.rows(); i += targets) rows(i, k) = right_side_(k, t);
      }
    }
    reduced_.solve_rows(pencils, rows);
    return to_matrix(view(rows).transposed());
  }

  [[nodiscard]] MatrixXd solutions(std::span<const double> alphas) const {
    MatrixXd result = coordinates(alphas);
    reduced_.multiply_by_q(result);
    return scaled_back(std::move(result));
  }

  /// Returns V.
  [[nodiscard]] MatrixXd vectors() const { return scaled_back(reduced_.q()); }

 private:
  /// The lower triangle of S.
  static MatrixXd inverse_gram(ConstView r) {
    const Index height = std::max<Index>(48, r.rows / 8);
    const MatrixXd inverse = invert_upper(r);
    MatrixXd s = zeros(r.rows, r.rows);
    for (Index first = 0; first < r.rows; first += height) {
      const ConstView rows = view(inverse).block(first, first, std::min(height, r.rows - first), r.rows - first);
      add_product(view(s).block(first, first, rows.cols, rows.cols), rows.transposed(), rows, 1, Part::lower);
    }
    return s;
  }

  /// Scales the matrix to a greatest diagonal of 1, so that its squares cannot overflow.
  MatrixXd normalised(MatrixXd matrix) {
    for (Index j = 0; j < matrix.cols(); ++j) unit_ = std::max(unit_, matrix(j, j));
    set_scaled(matrix.data(), 1 / unit_, matrix.data(), matrix.size());
    return matrix;
  }

  /// Turns Q X into V X.
  [[nodiscard]] MatrixXd scaled_back(MatrixXd rotated) const {
    if (is_direct_) {
      set_scaled(rotated.data(), 1 / std::sqrt(unit_), rotated.data(), rotated.size());
    } else {
      solve_upper(least_.r, view(rotated));
    }
    return rotated;
  }

  const ShiftedFactor& least_;
  bool is_direct_;
  double unit_ = std::numeric_limits<double>::min();
  Tridiagonal reduced_;
  MatrixXd right_side_;  ///< V' b
};

/// Cuts descending `alphas` into bands, and calls `visit(first, its_alphas, factor, band)` for each, with the factor at
/// its least alpha. Once fewer than `least_band` alphas are left, they go one at a time and `band` is null.
inline void for_each_band(
    const RidgeSystem& system, std::span<const double> alphas, Index least_band,
    Callback<void(Index, std::span<const double>, const ShiftedFactor&, const AlphaBand*)> visit) {
  for (Index end = std::ssize(alphas); end > 0;) {
    const ShiftedFactor& factor = system.factor(at(alphas, end - 1));
    Index first = end - 1;
    if (end >= least_band && system.size() > 0) {
      const AlphaBand band(system, factor);
      while (first > 0 && band.covers(at(alphas, first - 1))) --first;
      visit(first, alphas.subspan(to_size(first), to_size(end - first)), factor, end - first > 1 ? &band : nullptr);
    } else {
      visit(first, alphas.subspan(to_size(first), 1), factor, nullptr);
    }
    end = first;
  }
}

}  // namespace foldwise::detail
