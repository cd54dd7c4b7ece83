#pragma once

#include <foldwise/detail/data/summary.hpp>
#include <foldwise/detail/search/built_in_metric.hpp>
#include <foldwise/extending/linear_fits.hpp>

namespace foldwise::detail {

/// The squared errors of linear functions on rows that are known only by their summary. With v = (-w, 1), the
/// residuals' scatter is v' C v from moments, or |R v|^2 from a factor.
class ResidualSquares {
 public:
  /// The summary's columns are `features` features and then the targets.
  ResidualSquares(const LinearFits& fits, const MomentSummary& moments, Index features)
      : weight_(moments.centre.weight),
        combinations_(zeros(moments.columns(), fits.size())),
        sums_(to_size(fits.size())),
        mean_parts_(fits.size()),
        terms_(filled(fits.size(), 0)) {
    const Centre& centre = moments.centre;
    VectorXd gaps(fits.centre.size());
    for (Index i = 0; i < gaps.size(); ++i)
      gaps[i] = (centre.origin[at(fits.features, i)] - fits.centre[i]) + centre.offset[at(fits.features, i)];
    const VectorXd squares = to_matrix(diagonal_of(moments.scatter.values));
    for (Index k = 0; k < fits.size(); ++k) {
      const Index target = features + k % (moments.columns() - features);
      for (Index i = 0; i < gaps.size(); ++i) combinations_(at(fits.features, i), k) = -fits.coefficients(i, k);
      combinations_(target, k) = 1;
      for (Index j = 0; j < squares.size(); ++j) terms_[k] += square(combinations_(j, k)) * squares[j];
      const double mean_residual = (centre.origin[target] - fits.levels[k]) + centre.offset[target] -
                                   dot(gaps.data(), view(fits.coefficients).column(k), gaps.size());
      mean_parts_[k] = weight_ * square(mean_residual);
      at(sums_, k) = {.weight = weight_, .residual = not_a_number, .total = squares[target]};
    }
  }

  /// Rounding error is about epsilon times the terms, so this is kept only where they cancel by less than 1e5.
  void use_moments(MatrixXd cross) {
    mirror_lower(cross);
    const MatrixXd images = product(cross, combinations_);
    for (Index k = 0; k < images.cols(); ++k) keep(k, dot(&images(0, k), &combinations_(0, k), images.rows()), 1e-5);
  }

  /// Here the terms cancel before they are squared, as they do in real residuals.
  void use_factor(const MatrixXd& r, double least_share = 1e-12) {
    const MatrixXd images = product(r, combinations_);
    for (Index k = 0; k < images.cols(); ++k) keep(k, dot(&images(0, k), &images(0, k), images.rows()), least_share);
  }

  /// One for each function. A residual that no summary gave reliably is NaN.
  [[nodiscard]] const std::vector<SquaredErrors>& sums() const { return sums_; }

 private:
  void keep(Index k, double scatter, double least_share) {
    const double residual = scatter + mean_parts_[k];
    if (residual >= least_share * terms_[k]) at(sums_, k).residual = residual;
  }

  double weight_;
  MatrixXd combinations_;
  std::vector<SquaredErrors> sums_;
  VectorXd mean_parts_;
  VectorXd terms_;
};

}  // namespace foldwise::detail
