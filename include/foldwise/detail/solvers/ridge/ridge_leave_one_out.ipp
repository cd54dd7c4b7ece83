#include <foldwise/detail/solvers/ridge/imputed_leave_one_out.hpp>
#include <foldwise/detail/solvers/ridge/ridge_path.hpp>
#include <foldwise/detail/solvers/ridge/scaled_leave_one_out.hpp>

namespace foldwise::detail {

/// Leave-one-out predictions for one band of alphas. A row's residual when it is left out is its ordinary residual
/// over 1 - leverage. In the dual, that is its coefficient over its diagonal element of (M + alpha)^-1.
struct LeaveOneOutBand {
  const LeaveOneOutRequest& request;
  const CentredProblem& problem;
  const RidgeSystem& system;
  const BandInverse& inverse;
  Index first_alpha;
  std::span<const double> alphas;
  IndexSpan training_rows = problem.set().row_indices();
  const VectorXd& roots = problem.roots();
  bool is_dual = system.form() == RidgeSystem::Form::dual;
  Indices columns = problem.with_targets(is_dual ? Indices() : system.features());

  /// Delivers the predictions of all the rows, a block at a time.
  void run() const {
    const Index height = system.size() > 32 ? 192 : 768;
    const Index blocks = divide_up(std::ssize(training_rows), height);
    const double per_row =
        product_nanoseconds(square(to_double(system.size()))) + 2 * to_double(std::ssize(alphas) + system.size());
    const double bytes =
        3 * bytes_of(std::min(height, std::ssize(training_rows)), std::ssize(alphas) * problem.targets());
    const auto fit_in_memory =
        static_cast<Index>(std::min(static_cast<double>(problem.data().memory_limit) / bytes, 1e6));
    const Index threads = std::min(threads_for(blocks, per_row * to_double(std::ssize(training_rows))),
                                   std::max<Index>(1, fit_in_memory));
    std::vector<Scratch> scratch(to_size(threads));
    parallel_for(blocks, threads, [&](Index block, Index worker) {
      problem.data().poll();
      predict(block * height, slice(training_rows, block * height, height), at(scratch, worker));
    });
  }

  void predict(Index first, IndexSpan rows, Scratch& scratch) const {
    const Index targets = problem.targets();
    const View block = scratch.block(std::ssize(rows), std::ssize(columns));
    problem.data().read(rows, columns, problem.centring(), roots.data() + first, block);
    const MatrixXd u = is_dual ? to_matrix(view(inverse.vectors).row_range(first, block.rows))
                               : product(block.column_range(0, block.cols - targets), inverse.vectors);
    MatrixXd linear = product(u, inverse.coordinates);
    MatrixXd quadratic(u.rows(), std::ssize(inverse.middles));  // u N^-1 u' for each row u and each node
    for (Index k = 0; k < quadratic.cols(); ++k) at(inverse.middles, k).quadratic_forms(u, &quadratic(0, k));
    std::optional<ScaledLeaveOneOut> scales;
    if (request.fit_map != nullptr && alphas.front() > 0) {
      scales.emplace(problem, system, *request.fit_map, rows).correct(inverse, u, quadratic, linear);
    }

    quadratic = inverse.nodes.interpolate(quadratic);
    MatrixXd predictions(std::ssize(alphas) * targets, block.rows);
    for (Index t = 0; t < targets; ++t) {
      const MatrixXd values =
          inverse.nodes.interpolate({&linear(0, t), block.rows, linear.cols() / targets, 1, block.rows * targets});
      for (Index i = 0; i < block.rows; ++i) {
        const View result(&predictions(t, i), std::ssize(alphas), 1, targets, 0);
        predict_row(first + i, t, block(i, block.cols - targets + t), &quadratic(0, i), &values(0, i), result);
        if (scales && !scales->is_usable(i)) result(0, 0) = not_a_number;
      }
    }
    request.deliver(rows, first_alpha, predictions);
  }

  /// The least 1 - leverage that keeps nine digits. A row's leverage is spread over all the directions of M, of which
  /// only the weakest has the full error. Above 1 / 100, a refit would be little better.
  [[nodiscard]] double least_reliable_share() const {
    constexpr Index small_enough_to_refit = 2000;
    if (problem.rows() * system.size() <= small_enough_to_refit)
      return std::clamp(1e10 * system.error_rate(), 1e-4, 0.1);
    const double spread = to_double(std::max<Index>(1, system.size()));
    return std::clamp(1e9 * system.error_rate() / (system.is_factored() ? std::sqrt(spread) : spread), 1e-6, 1e-2);
  }

  /// Predicts one row at every alpha. It gives NaN where the formula cancels: at a leverage near 1, or for a target
  /// that dwarfs all the others.
  void predict_row(Index position, Index target, double centred, const double* quadratic, const double* linear,
                   View result) const {
    const double least_share = least_reliable_share();
    const double root = roots[position];
    const double mean_share = problem.fit_intercept() ? square(root) / problem.weight() : 0;
    const double observed = problem.data().y(at(training_rows, position), target);
    bool reliable =
        square(centred) <= (1 - 1e-8) * (1 - mean_share) * square(problem.norms()[problem.features() + target]);
    if (is_dual) {
      for (Index a = 0; a < result.rows; ++a) {
        const double remaining = quadratic[a] - mean_share / (system.centring_eigenvalue() + at(alphas, a));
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
};

FOLDWISE_ENTRY void ridge_leave_one_out(const LeaveOneOutRequest& request, bool fit_intercept) {
  if (const FeatureMap* map = request.set.data().feature_map; map != nullptr && !map->mean_fills().empty()) {
    if (ImputedLeaveOneOut::suits(request)) ImputedLeaveOneOut(request, fit_intercept, map->mean_fills()).run();
    return;
  }
  const bool is_scaled = request.fit_map != nullptr;
  prefer_moments(request.set);
  const CentredProblem problem(request.set, fit_intercept);
  if (is_scaled && (!fit_intercept || problem.rows() <= problem.features() + 1)) return;
  check_memory(problem.data().caller, "the leave-one-out predictions",
               3 * bytes_of(std::min<Index>(problem.rows(), 768) + std::min(problem.rows(), problem.features()),
                            std::ssize(request.alphas) * problem.targets()),
               problem.data().memory_limit);
  const RidgeSystem system(problem, request.alphas.back(), is_scaled);
  if (system.form() == RidgeSystem::Form::none) return;
  // Choosing nodes has a fixed cost, which only enough rows repay. Behind a scaler, a row takes far more work.
  const bool interpolate = problem.rows() * system.size() * (is_scaled ? 16 : 1) > 50'000;
  const auto predict = [&](Index first, std::span<const double> own, const ShiftedFactor& factor,
                           const AlphaBand* band) {
    const BandInverse inverse(system, factor, band, own, interpolate);
    LeaveOneOutBand{request, problem, system, inverse, first, own}.run();
  };
  for_each_band(system, request.alphas, 2, predict);
}

}  // namespace foldwise::detail
