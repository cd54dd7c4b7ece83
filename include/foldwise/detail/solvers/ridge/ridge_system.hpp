#pragma once

#include <foldwise/core/errors.hpp>
#include <foldwise/detail/algebra/pivoted_qr.hpp>
#include <foldwise/detail/solvers/common/centred_problem.hpp>

namespace foldwise::detail {

/// The greatest condition number at which plain double precision is trusted: ten digits are left.
inline constexpr double condition_limit = 1e6;

/// The system (M + alpha) u = b in square-root form: R' R = M + alpha and R' z = b, so that u = R^-1 z.
struct ShiftedFactor {
  double alpha = 0;
  MatrixXd r;
  MatrixXd z;

  [[nodiscard]] MatrixXd solution() const {
    MatrixXd u = z;
    solve_upper(r, view(u));
    return u;
  }
};

/// The ridge problem for every alpha from a smallest one up, as the cheapest system (M + alpha) u = b that is
/// accurate:
///  - primal: M = A' A, from moments, and u is the coefficients;
///  - dual, for wide data: M = A A', and the coefficients are A' u. If need be, M is held as a factor from QR;
///  - reduced: M is held as a triangular factor from QR, which does not square the condition number. If A is rank
///    deficient, u has the coordinates in an orthonormal basis of its rows, which gives the minimum norm.
class RidgeSystem {
 public:
  enum class Form : std::uint8_t { primal, dual, reduced, none };

  /// The form is `none` if each of the others would make a large sparse matrix dense.
  /// Unless `keeps_null_space`, M + alpha may be wrong on the null space of A, in which no solution and no row lies.
  RidgeSystem(const CentredProblem& problem, double smallest_alpha, bool keeps_null_space = false)
      : problem_(problem), features_(problem.varying()) {
    if (form_products(keeps_null_space) && is_well_conditioned(smallest_alpha)) return;
    if (problem.root_is_too_dense()) {
      form_ = Form::none;
      return;
    }
    is_factored_ = true;
    if (form_ == Form::dual && factor_rows() && is_well_conditioned(smallest_alpha)) return;
    form_ = Form::reduced;
    latest_.alpha = not_a_number;
    reduce(problem.root());
    const MatrixXd& r = factor(smallest_alpha).r;
    condition_ = inverse_gram_norm(r, column_lengths(r));
  }

  [[nodiscard]] Form form() const { return form_; }
  [[nodiscard]] Index size() const { return matrix_.rows(); }
  /// The features that the rows of `coefficients()` belong to.
  [[nodiscard]] const Indices& features() const { return features_; }
  /// The orthonormal basis, features x rank, if A is rank deficient; otherwise it has no rows.
  [[nodiscard]] const MatrixXd& basis() const { return basis_; }
  [[nodiscard]] bool has_basis() const { return basis_.rows() > 0; }
  /// Centring makes one eigenvalue of A A' zero. The dual replaces it by this value, which changes no solution.
  [[nodiscard]] double centring_eigenvalue() const { return centring_eigenvalue_; }
  /// The condition number of M + the smallest alpha, equilibrated.
  [[nodiscard]] double condition() const { return condition_; }
  /// Whether M is held as a factor from QR, so that errors grow only with the root of the condition number.
  [[nodiscard]] bool is_factored() const { return is_factored_; }
  /// The relative error that one solve may leave.
  [[nodiscard]] double error_rate() const { return epsilon * (is_factored_ ? std::sqrt(condition_) : condition_); }

  /// Whether M + the factor's alpha is at hand, and well conditioned even without equilibration.
  [[nodiscard]] bool is_well_scaled(const ShiftedFactor& factor) const {
    if (is_factored_) return false;
    // The mean of the eigenvalues, weighted by themselves, is close to the greatest where that matters.
    const VectorXd lengths = column_lengths(factor.r);
    const double length = greatest_of(lengths);
    const double greatest =
        std::max(square(length), dot(matrix_.data(), matrix_.data(), matrix_.size()) / dot(lengths, lengths));
    return inverse_gram_norm(factor.r, filled(size(), std::sqrt(greatest))) <= condition_limit;
  }

  /// M + alpha and b, unless `is_factored()`.
  [[nodiscard]] MatrixXd shifted_matrix(double alpha) const {
    MatrixXd result = to_matrix(matrix_);
    for (Index j = 0; j < size(); ++j) result(j, j) += alpha;
    return result;
  }
  [[nodiscard]] const MatrixXd& right_side() const { return right_side_; }

  /// Valid until the next call with another alpha.
  [[nodiscard]] const ShiftedFactor& factor(double alpha) const {
    if (alpha != latest_.alpha && !refactor(alpha))
      throw ConvergenceError(join({problem_.data().caller, ": cannot factor at alpha ", alpha}));
    return latest_;
  }

  [[nodiscard]] MatrixXd coefficients(MatrixXd u) const {
    if (form_ != Form::dual) return has_basis() ? product(basis_, u) : u;
    const MatrixXd correlations = problem_.columns().correlate(u);
    const ConstView all = view(correlations).transposed();
    return all.rows == std::ssize(features_) ? to_matrix(all) : select_rows(all, features_);
  }

 private:
  static VectorXd column_lengths(ConstView r) {
    VectorXd lengths(r.cols);
    for (Index j = 0; j < r.cols; ++j) lengths[j] = norm(r.column(j), j + 1);
    return lengths;
  }

  /// Forms M and b for the primal or the dual, whichever is smaller. Returns false if M would be too large.
  bool form_products(bool keeps_null_space) {
    const Index p = std::ssize(features_);
    const Index n = problem_.rows();
    if (problem_.set().suits_moments()) {
      const MatrixXd products = problem_.gram(problem_.with_targets(features_));
      matrix_ = to_matrix(view(products).block(0, 0, p, p));
      right_side_ = to_matrix(view(products).block(0, p, p, problem_.targets()));
      if (!keeps_null_space && problem_.data().is_sparse() && problem_.fit_intercept()) lift_partitions_of_unity();
      return true;
    }
    const Index side = std::min(n, p);
    if (problem_.data().is_sparse() && !problem_.is_small(side, side)) return false;
    check_memory(problem_.data().caller, "the products of the features", 3 * bytes_of(side, side),
                 problem_.data().memory_limit);
    right_side_ = problem_.read(problem_.target_columns());
    if (p + (problem_.fit_intercept() ? 1 : 0) < n) {
      matrix_ = problem_.columns().cross(features_, features_);
      right_side_ = select_rows(view(problem_.columns().correlate(right_side_)).transposed(), features_);
      return true;
    }
    form_ = Form::dual;
    MatrixXd own;
    MatrixXd& kept = problem_.excludes_features() ? own : problem_.set().row_gram(problem_.fit_intercept());
    if (kept.size() == 0) kept = problem_.columns().row_gram();
    matrix_ = to_matrix(kept);
    const VectorXd& roots = problem_.roots();
    if (problem_.fit_intercept())
      centring_eigenvalue_ = square(norm(problem_.norms().data(), problem_.features())) / to_double(n);
    for (Index j = 0; j < n; ++j)
      add_scaled(&matrix_(j, j), centring_eigenvalue_ / problem_.weight() * roots[j], &roots[j], n - j);
    mirror_lower(matrix_);
    return true;
  }

  /// The levels of a category sum to 1 in every row, as do the splines of a column. Once centred, such features give M
  /// an eigenvalue of zero, and would send a small alpha to QR. Raising that eigenvalue changes no solution.
  void lift_partitions_of_unity() {
    // Our own steps give exact partitions. In the caller's columns, only rounding error may pass for zero.
    const double tolerance = problem_.data().feature_map != nullptr ? 1e-11 : 1e-14;
    const auto mean = [&](Index k) { return problem_.set().summary().mean(at(features_, k)); };
    for (Index first = 0; first < size(); ++first) {
      double total = 0;
      Index end = first;
      while (end < size() && mean(end) > 0 && total < 1 - 1e-10) total += mean(end++);
      if (std::abs(total - 1) <= 1e-10 && lift_if_null(first, end - first, tolerance)) first = end - 1;
    }
  }

  /// Adds a multiple of v v' to M if v' M v vanishes, where A v is the sum of `count` raw features from `first` on.
  bool lift_if_null(Index first, Index count, double tolerance) {
    const View block = view(matrix_).block(first, first, count, count);
    VectorXd v = select(problem_.centring().scale, slice(features_, first, count));
    for (double& element : v) element = 1 / element;
    double terms = 0;
    double steepness = 0;  // This is the greatest eigenvalue of v v', once M has a unit diagonal.
    for (Index k = 0; k < count; ++k) {
      terms += square(v[k]) * block(k, k);
      steepness += square(v[k]) / block(k, k);
    }
    if (!(std::abs(dot(v, product(block, v))) <= tolerance * terms)) return false;
    for (Index k = 0; k < count; ++k) add_scaled(block.column(k), v[k] / steepness, v.data(), count);
    return true;
  }

  /// Holds the dual's M as the triangular factor of A', with a further row for the centring's eigenvalue. Returns false
  /// if that is too ill conditioned.
  bool factor_rows() {
    constexpr Index strip = 256;
    const Index n = problem_.rows();
    matrix_ = zeros(n, n);
    for (Index i = 0; i < n; ++i)
      matrix_(0, i) = std::sqrt(centring_eigenvalue_ / problem_.weight()) * problem_.roots()[i];
    for (Index first = 0; first < std::ssize(features_); first += strip) {
      MatrixXd rows = to_matrix(view(problem_.read(slice(features_, first, strip))).transposed());
      absorb_rows(matrix_, rows);
    }
    if (!(inverse_gram_norm(matrix_, column_lengths(matrix_)) <= square(condition_limit))) return false;
    solve_transposed(matrix_, view(right_side_));
    return true;
  }

  bool refactor(double alpha) const {
    if (is_factored_) {
      latest_ = absorb_alpha(alpha);
      return true;
    }
    latest_ = {alpha, shifted_matrix(alpha), right_side_};
    if (!cholesky_in_place(latest_.r)) return false;
    solve_transposed(latest_.r, view(latest_.z));
    return true;
  }

  /// Returns the factor at `alpha` from that at 0, by QR with the rows of the penalty.
  [[nodiscard]] ShiftedFactor absorb_alpha(double alpha) const {
    if (alpha == 0) return {alpha, matrix_, right_side_};
    const Index n = size();
    const Index width = n + problem_.targets();
    check_memory(problem_.data().caller, "the factor of the features and targets", bytes_of(width + 3 * n, width),
                 problem_.data().memory_limit);
    MatrixXd stacked = zeros(width, width);
    copy(view(matrix_), view(stacked).block(0, 0, n, n));
    copy(view(right_side_), view(stacked).block(0, n, n, width - n));
    // Reflections lose the small row of a pair if it is the pivot, so each pivot is made the larger of the two.
    MatrixXd penalty = zeros(n, width);
    for (Index j = 0; j < n; ++j) {
      penalty(j, j) = std::sqrt(alpha);
      if (!(penalty(j, j) > std::abs(stacked(j, j)))) continue;
      for (Index k = 0; k < width; ++k) std::swap(penalty(j, k), stacked(j, k));
    }
    absorb_rows(stacked, penalty, RowShape::upper_triangular);
    return {alpha, to_matrix(view(stacked).block(0, 0, n, n)), to_matrix(view(stacked).block(0, n, n, width - n))};
  }

  /// Factors at `alpha`. Returns whether that is accurate, and whether the weakest direction stands well clear of the
  /// rounding noise in the data.
  bool is_well_conditioned(double alpha) {
    if (!refactor(alpha)) return false;
    const VectorXd lengths = column_lengths(latest_.r);
    const VectorXd noise = select(problem_.noise(), features_);
    const double any_noise = form_ == Form::dual ? norm(noise) : 0;
    double relative_noise = 0;
    for (Index j = 0; j < size(); ++j)
      relative_noise = std::max(relative_noise, (form_ == Form::dual ? any_noise : noise[j]) / lengths[j]);
    condition_ = inverse_gram_norm(latest_.r, lengths);
    return error_rate() <= epsilon * condition_limit && condition_ * square(16 * relative_noise) < 1;
  }

  /// Takes the reduced form from `CentredProblem::root`, with pivoting unless the rank is plainly full.
  void reduce(MatrixXd root) {
    const Index p = std::ssize(features_);
    const Index targets = problem_.targets();
    const VectorXd noise = select(problem_.noise(), features_);
    if (!problem_.is_wide() && 256 * inverse_gram_norm(view(root).block(0, 0, p, p), noise) < 1) {
      return keep(view(root).row_range(0, p));
    }
    const PivotedQr qr(std::move(root), noise);
    const Index rank = qr.rank();
    for (Index j = 0; j < p; ++j) at(features_, j) = at(problem_.varying(), at(qr.order(), j));
    if (rank == p) return keep(qr.top());

    // A = Q R11 M', where M' = [I C] and C = R11^-1 R12 is moderate. With L' L = M' M, the basis is M L^-1, and in it
    // A becomes Q R11 L'.
    const ConstView r11 = qr.top().column_range(0, rank);
    MatrixXd spanning = to_matrix(qr.top().column_range(0, p));
    solve_upper(r11, view(spanning).column_range(rank, p - rank));
    copy(view(identity(rank)), view(spanning).column_range(0, rank));
    const MatrixXd l = orthonormalise_rows(spanning);
    basis_ = to_matrix(view(spanning).transposed());
    check_memory(problem_.data().caller, "the factor of the features and targets",
                 bytes_of(3 * rank + targets, rank + targets), problem_.data().memory_limit);
    MatrixXd rotated = zeros(rank, rank + targets);
    add_product(view(rotated).column_range(0, rank), r11, view(l).transposed());
    copy(qr.top().column_range(p, targets), view(rotated).column_range(rank, targets));
    keep(view(triangular_factor(std::move(rotated))).row_range(0, rank));
  }

  /// Stores [R z] as the system.
  void keep(ConstView top) {
    matrix_ = to_matrix(top.column_range(0, top.rows));
    right_side_ = to_matrix(top.column_range(top.rows, problem_.targets()));
  }

  const CentredProblem& problem_;
  Indices features_;
  Form form_ = Form::primal;
  MatrixXd matrix_;
  MatrixXd right_side_;
  MatrixXd basis_;
  bool is_factored_ = false;
  mutable ShiftedFactor latest_;
  double centring_eigenvalue_ = 0;
  double condition_ = 1;
};

}  // namespace foldwise::detail
