#pragma once

#include <foldwise/detail/solvers/ridge/ridge_leave_one_out.hpp>
#include <foldwise/detail/solvers/ridge/scaled_leave_one_out.hpp>

namespace foldwise::detail {

/// Leave-one-out predictions for one band of alphas. A row's residual when it is left out is its ordinary residual
/// over 1 - leverage. In the dual, that is its coefficient over its diagonal element of (M + alpha)^-1.
class LeaveOneOutBand {
 public:
  LeaveOneOutBand(const LeaveOneOutRequest& request, const CentredProblem& problem, const RidgeSystem& system,
                  const BandInverse& inverse, Index first_alpha, std::span<const double> alphas)
      : request_(request),
        problem_(problem),
        system_(system),
        inverse_(inverse),
        first_alpha_(first_alpha),
        alphas_(alphas),
        rows_(problem.set().row_indices()),
        roots_(problem.roots()),
        columns_(problem.with_targets(is_dual() ? Indices() : system.features())) {}

  void run() const {
    const Index height = system_.size() > 32 ? 192 : 768;
    const Index blocks = divide_up(std::ssize(rows_), height);
    const double per_row =
        product_nanoseconds(square(to_double(system_.size()))) + 2 * to_double(std::ssize(alphas_) + system_.size());
    const double bytes = 3 * bytes_of(std::min(height, std::ssize(rows_)), std::ssize(alphas_) * problem_.targets());
    const auto fit_in_memory =
        static_cast<Index>(std::min(static_cast<double>(problem_.data().memory_limit) / bytes, 1e6));
    const Index threads =
        std::min(threads_for(blocks, per_row * to_double(std::ssize(rows_))), std::max<Index>(1, fit_in_memory));
    std::vector<Scratch> scratch(to_size(threads));
    parallel_for(blocks, threads, [&](Index block, Index worker) {
      problem_.data().poll();
      predict(block * height, slice(rows_, block * height, height), at(scratch, worker));
    });
  }

 private:
  [[nodiscard]] bool is_dual() const { return system_.form() == RidgeSystem::Form::dual; }

  void predict(Index first, IndexSpan rows, Scratch& scratch) const {
    const Index targets = problem_.targets();
    const View block = scratch.block(std::ssize(rows), std::ssize(columns_));
    problem_.data().read(rows, columns_, problem_.centring(), roots_.data() + first, block);
    const MatrixXd u = is_dual() ? to_matrix(view(inverse_.vectors()).row_range(first, block.rows))
                                 : product(block.column_range(0, block.cols - targets), inverse_.vectors());
    MatrixXd linear = product(u, inverse_.coordinates());
    MatrixXd quadratic = inverse_.quadratic_forms(u);
    std::optional<ScaledLeaveOneOut> scales;
    if (request_.fit_map != nullptr && alphas_.front() > 0) {
      scales.emplace(problem_, system_, *request_.fit_map, rows).correct(inverse_, u, quadratic, linear);
    }

    quadratic = inverse_.nodes().interpolate(quadratic);
    MatrixXd predictions(std::ssize(alphas_) * targets, block.rows);
    for (Index t = 0; t < targets; ++t) {
      const MatrixXd values =
          inverse_.nodes().interpolate({&linear(0, t), block.rows, linear.cols() / targets, 1, block.rows * targets});
      for (Index i = 0; i < block.rows; ++i) {
        const View result(&predictions(t, i), std::ssize(alphas_), 1, targets, 0);
        predict_row(first + i, t, block(i, block.cols - targets + t), &quadratic(0, i), &values(0, i), result);
        if (scales && !scales->is_usable(i)) result(0, 0) = not_a_number;
      }
    }
    request_.deliver(rows, first_alpha_, predictions);
  }

  /// The least 1 - leverage that keeps nine digits. A row's leverage is spread over all the directions of M, of which
  /// only the weakest has the full error. Above 1 / 100, a refit would be little better.
  [[nodiscard]] double least_reliable_share() const {
    constexpr Index small_enough_to_refit = 2000;
    if (problem_.rows() * system_.size() <= small_enough_to_refit)
      return std::clamp(1e10 * system_.error_rate(), 1e-4, 0.1);
    const double spread = to_double(std::max<Index>(1, system_.size()));
    return std::clamp(1e9 * system_.error_rate() / (system_.is_factored() ? std::sqrt(spread) : spread), 1e-6, 1e-2);
  }

  /// Predicts one row at every alpha. It gives NaN where the formula cancels: at a leverage near 1, or for a target
  /// that dwarfs all the others.
  void predict_row(Index position, Index target, double centred, const double* quadratic, const double* linear,
                   View result) const {
    const double least_share = least_reliable_share();
    const double root = roots_[position];
    const double mean_share = problem_.fit_intercept() ? square(root) / problem_.weight() : 0;
    const double observed = problem_.data().y(at(rows_, position), target);
    bool reliable =
        square(centred) <= (1 - 1e-8) * (1 - mean_share) * square(problem_.norms()[problem_.features() + target]);
    if (is_dual()) {
      for (Index a = 0; a < result.rows; ++a) {
        const double remaining = quadratic[a] - mean_share / (system_.centring_eigenvalue() + at(alphas_, a));
        reliable = reliable && remaining > least_share * quadratic[a];
        result(a, 0) = observed - linear[a] / (remaining * root);
      }
    } else {
      // Leverage is greatest at the least alpha.
      reliable = reliable && 1 - mean_share - quadratic[result.rows - 1] > least_share;
      for (Index a = 0; a < result.rows; ++a)
        result(a, 0) = observed - (centred - linear[a]) / ((1 - mean_share - quadratic[a]) * root);
    }
    if (!reliable) result(0, 0) = not_a_number;
  }

  const LeaveOneOutRequest& request_;
  const CentredProblem& problem_;
  const RidgeSystem& system_;
  const BandInverse& inverse_;
  Index first_alpha_;
  std::span<const double> alphas_;
  IndexSpan rows_;
  const VectorXd& roots_;
  Indices columns_;
};

FOLDWISE_ENTRY void ridge_leave_one_out(const LeaveOneOutRequest& request, bool fit_intercept) {
  const bool is_scaled = request.fit_map != nullptr;
  prefer_moments(request.set);
  const CentredProblem problem(request.set, fit_intercept);
  if (is_scaled && (!fit_intercept || problem.rows() <= problem.features() + 1)) return;
  check_memory(problem.data().caller, "the leave-one-out predictions",
               3 * bytes_of(std::min<Index>(problem.rows(), 768) + std::min(problem.rows(), problem.features()),
                            std::ssize(request.alphas) * problem.targets()),
               problem.data().memory_limit);
  const RidgeSystem system(problem, request.alphas.back());
  if (system.form() == RidgeSystem::Form::none) return;
  // Choosing nodes has a fixed cost, which only enough rows repay. Behind a scaler, a row takes far more work.
  const bool interpolate = problem.rows() * system.size() * (is_scaled ? 16 : 1) > 50'000;
  const auto predict = [&](Index first, std::span<const double> own, const ShiftedFactor& factor,
                           const AlphaBand* band) {
    LeaveOneOutBand(request, problem, system, BandInverse(system, factor, band, own, interpolate), first, own).run();
  };
  for_each_band(system, request.alphas, 2, predict);
}

}  // namespace foldwise::detail
