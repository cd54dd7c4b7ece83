#pragma once

#include <foldwise/detail/algebra/pivoted_qr.hpp>
#include <foldwise/detail/solvers/common/centred_problem.hpp>

namespace foldwise::detail {

/// What a design matrix determines, and how well: the variances of least squares in units of the noise's variance.
/// Features are as the estimator sees them, after any affine map.
class DesignGeometry {
 public:
  explicit DesignGeometry(const CentredProblem& problem)
      : centre_(problem.fits(consecutive(problem.features()), zeros(problem.features(), 0)).centre),
        weight_(problem.weight()),
        mean_variance_(problem.fit_intercept() ? 1 / problem.weight() : 0),
        variances_(filled(problem.features(), infinity)),
        tolerances_(problem.features()) {
    if (problem.root_is_too_dense())
      reject(problem.data().caller, "X is too large and sparse for the dense factor that inference needs");
    const VectorXd noise = select(problem.noise(), problem.varying());
    const PivotedQr qr(problem.root(), noise);
    const Index rank = qr.rank();
    for (Index k = 0; k < noise.size(); ++k)
      (k < rank ? basic_ : dependent_).push_back(at(problem.varying(), at(qr.order(), k)));
    for (Index j = 0; j < problem.features(); ++j) {
      if (problem.norms()[j] == 0) dependent_.push_back(j);
      tolerances_[j] = 4 * epsilon * std::abs(centre_[j]);
    }
    inverse_ = invert_upper(qr.top().column_range(0, rank));
    combinations_ = zeros(rank, std::ssize(dependent_));
    copy(qr.top().column_range(rank, noise.size() - rank), combinations_);
    solve_upper(qr.top().column_range(0, rank), view(combinations_));
    const MatrixXd rows_of_inverse = to_matrix(view(inverse_).transposed());
    for (Index i = 0; i < rank; ++i) variances_[at(basic_, i)] = square(norm(&rows_of_inverse(0, i), rank));

    // A basic feature is identified only if its part in every dependent feature is within rounding error.
    const VectorXd basic_variances = select(variances_, basic_);
    for (Index k = 0; k < noise.size() - rank; ++k) {
      const double rounding = explained_by_rounding(noise, at(qr.order(), rank + k), qr.order(),
                                                    to_matrix(view(combinations_).column_range(k, 1)));
      tolerances_[at(dependent_, k)] =
          (8 * rounding + 1e-12 * problem.norms()[at(dependent_, k)]) / std::sqrt(problem.weight());
      for (Index i = 0; i < rank; ++i) {
        if (std::abs(combinations_(i, k)) > 4 * rounding * std::sqrt(basic_variances[i])) {
          variances_[at(basic_, i)] = infinity;
        } else {
          combinations_(i, k) = 0;
        }
      }
    }
  }

  /// The rank of the features, after centring if there is an intercept.
  [[nodiscard]] Index rank() const { return std::ssize(basic_); }
  /// The variance of a coefficient, which is infinite if the coefficient is not identified.
  [[nodiscard]] double variance(Index feature) const { return variances_[feature]; }

  /// The variance of the fit at each row of `x`. It is infinite if the row breaks a collinearity of the training rows.
  [[nodiscard]] VectorXd variances_at(MatrixXd x) const {
    for (Index j = 0; j < x.cols(); ++j) shift_and_scale(view(x).column(j), -centre_[j], 1, 0, x.rows());
    const MatrixXd basic = select_columns(x, basic_);
    VectorXd result = variances_at_basic(basic);
    MatrixXd departures = select_columns(x, dependent_);
    add_product(departures, basic, combinations_, -1);
    for (Index i = 0; i < x.rows(); ++i) {
      const double distance = 1 + std::sqrt(result[i] * weight_);  // from the centre, in deviations
      for (Index k = 0; k < departures.cols(); ++k) {
        if (std::abs(departures(i, k)) > distance * tolerances_[at(dependent_, k)]) result[i] = infinity;
      }
    }
    return result;
  }

  /// The diagonal of the hat matrix, for every row of the data. A row of no weight has 0.
  [[nodiscard]] VectorXd leverages(const CentredProblem& problem) const {
    constexpr Index height = 192;
    const IndexSpan rows = problem.set().row_indices();
    const VectorXd ones = filled(height, 1);
    VectorXd result = filled(problem.data().rows(), 0);
    const Index blocks = divide_up(std::ssize(rows), height);
    parallel_for(blocks, threads_for(blocks, product_nanoseconds(to_double(std::ssize(rows) * inverse_.size()))),
                 [&](Index block, Index /*worker*/) {
                   const IndexSpan some = slice(rows, block * height, height);
                   MatrixXd basic(std::ssize(some), rank());
                   problem.data().read(some, basic_, problem.centring(), ones.data(), basic);
                   const VectorXd variances = variances_at_basic(basic);
                   for (Index i = 0; i < variances.size(); ++i)
                     result[at(some, i)] = problem.data().weight(at(some, i)) * variances[i];
                 });
    return result;
  }

 private:
  [[nodiscard]] VectorXd variances_at_basic(const MatrixXd& centred) const {
    const MatrixXd coordinates = product(view(inverse_).transposed(), view(centred).transposed());
    VectorXd result(centred.rows());
    for (Index i = 0; i < result.size(); ++i)
      result[i] = mean_variance_ + square(norm(view(coordinates).column(i), rank()));
    return result;
  }

  VectorXd centre_;
  double weight_;
  double mean_variance_;
  Indices basic_;  ///< The features that are a basis for all of them.
  Indices dependent_;
  MatrixXd inverse_;       ///< The inverse of the basic features' triangular factor.
  MatrixXd combinations_;  ///< The dependent features in terms of the basic ones.
  VectorXd variances_;
  VectorXd tolerances_;  ///< How far a dependent feature may depart from its combination.
};

}  // namespace foldwise::detail
