#include <foldwise/detail/data/fit_operations.hpp>
#include <foldwise/detail/solvers/ball/ball.hpp>
#include <foldwise/detail/solvers/common/squared_loss.hpp>
#include <foldwise/detail/solvers/lasso/elastic_net_path.hpp>
#include <foldwise/detail/solvers/ridge/direct_solution.hpp>
#include <foldwise/detail/solvers/ridge/ridge_path.hpp>

namespace foldwise::detail {

/// The norm of the solution at one alpha.
struct NormAt {
  double alpha = 0;
  double norm = 0;
};

/// Narrows a bracket to the alpha at which `excess(norm)`, a nearly linear function of alpha, is zero. It uses false
/// position (the Illinois rule), and bisection where that is slow. If rounding leaves no such alpha, it returns the end
/// whose solution is outside the ball.
inline double narrow_bracket(NormAt outside, NormAt inside, Callback<double(double)> norm_at,
                             Callback<double(double)> excess) {
  constexpr double resolution = 1e-14;
  double low = outside.alpha;
  double high = inside.alpha;
  double above = excess(outside.norm);
  double below = excess(inside.norm);
  double earlier_width = infinity;
  int last_side = 0;
  for (int step = 1; high - low > resolution * high; ++step) {
    double alpha = low + (high - low) * (above / (above - below));
    const bool is_slow = step % 4 == 0 && 2 * (high - low) > std::exchange(earlier_width, high - low);
    if (is_slow || high > 100 * low || !(alpha > low && alpha < high)) alpha = std::sqrt(low) * std::sqrt(high);
    const double value = excess(norm_at(alpha));
    if (std::abs(value) <= resolution) return alpha;
    const int side = value > 0 ? 1 : -1;
    if (side == last_side) (side > 0 ? below : above) /= 2;
    last_side = side;
    (side > 0 ? low : high) = alpha;
    (side > 0 ? above : below) = value;
  }
  return low;
}

/// Returns the norm at alpha 0, or infinity if that solve fails, since the constrained problem may still be easy.
inline double unpenalised_norm(Callback<double(double)> norm_at, double radius) {
  try {
    return norm_at(0);
  } catch (const ConvergenceError&) {
    if (radius == infinity) throw;
    return infinity;
  }
}

/// Multiplies the coefficients that have a penalty factor by `radius / norm`, keeping the level at the centre.
inline void scale_to_radius(LinearFits& fits, double norm, double radius, std::span<const double> factors = {}) {
  for (Index i = 0; i < fits.centre.size() && norm > 0; ++i) {
    double& coefficient = fits.coefficients(i, 0);
    if (factors.empty() || at(factors, at(fits.features, i)) > 0) coefficient = coefficient / norm * radius;
  }
  fits.intercepts[0] = fits.levels[0] - dot(fits.centre.data(), fits.coefficients.data(), fits.centre.size());
}

/// The alpha at which ridge has the norm `radius`, or 0. It is at most `largest`.
inline double ridge_alpha_for_radius(const TrainingSet& set, bool fit_intercept, double radius, double largest) {
  // Trials are not refined, which would take passes over the rows.
  constexpr Digits digits = Digits::enough_to_score;
  const CentredProblem problem(set, fit_intercept);
  const RidgeSystem system(problem, 0);
  const auto norm_at = [&](double alpha) {
    const LinearFits fits = system.form() != RidgeSystem::Form::none
                                ? solve_system(problem, system, {&alpha, 1}, digits)
                                : ridge_path(set, fit_intercept, {&alpha, 1}, {.digits = digits});
    return safe_norm(fits.coefficients.data(), fits.coefficients.size());
  };
  if (unpenalised_norm(norm_at, radius) <= radius) return 0;
  NormAt trial{largest, norm_at(largest)};
  if (trial.norm >= radius) return largest;
  // alpha times the norm rises with alpha, so the answer is below alpha norm / radius.
  for (double ratio = 0.25; trial.alpha > 0; ratio = std::max(square(ratio), 1e-8)) {
    const NormAt inside = trial;
    trial.alpha *= ratio * std::max(trial.norm / radius, 1e-30);
    trial.norm = norm_at(trial.alpha);
    if (trial.norm >= radius && trial.alpha > 0)
      return narrow_bracket(trial, inside, norm_at, [&](double norm) { return 1 - radius / norm; });
  }
  return 0;
}

/// Where the line through two solutions of a lasso, at 4 alpha and at alpha, meets alpha 0. Empty if a sign changes on
/// the way, for then the path has a kink.
inline std::optional<VectorXd> extrapolate_to_zero(const VectorXd& earlier, VectorXd w) {
  const auto sign = [](double x) { return x > 0 ? 1 : (x < 0 ? -1 : 0); };
  for (Index j = 0; j < w.size(); ++j) {
    const int own = sign(w[j]);
    w[j] += (w[j] - earlier[j]) / 3;
    if (sign(earlier[j]) != own || sign(w[j]) != own) return std::nullopt;
  }
  return w;
}

FOLDWISE_ENTRY BallSolution ridge_in_ball(const TrainingSet& set, bool fit_intercept, double radius) {
  prefer_moments(set);
  const CentredProblem problem(set, fit_intercept);
  const double length = safe_norm(problem.norms().data(), problem.features());
  // Past this alpha, the solution is A' y / alpha to the last digit.
  const double asymptote = 1e18 * square(length);
  const double bound = radius > 0 ? 2 * length * problem.target_length() / radius : infinity;
  double alpha =
      bound > 0 && length > 0 ? ridge_alpha_for_radius(set, fit_intercept, radius, std::min(bound, asymptote)) : 0;
  LinearFits fits = ridge_path(set, fit_intercept, {&alpha, 1});
  const double norm = safe_norm(fits.coefficients.data(), fits.coefficients.size());
  if (alpha > 0 || norm > radius) scale_to_radius(fits, norm, radius);
  if (alpha > 0 && alpha == asymptote) alpha = radius > 0 ? alpha * (norm / radius) : infinity;
  return {std::move(fits), alpha};
}

FOLDWISE_ENTRY BallSolution lasso_in_ball(const TrainingSet& set, const ElasticNetSettings& settings, double radius) {
  prefer_moments(set);
  const CentredProblem problem(set, settings.fit_intercept, settings.penalty_factors);
  const std::span<const double> factors = settings.penalty_factors;
  const auto norm_of = [&](const VectorXd& w) {
    double sum = 0;
    for (const Index j : problem.varying()) sum += std::abs(w[j]) * (factors.empty() ? 1 : at(factors, j));
    return sum;
  };
  BallSolution latest{{}, not_a_number};
  VectorXd w;  // its coefficients
  const auto norm_at = [&](double alpha) {
    if (alpha != latest.alpha) {
      latest = {with_every_feature(elastic_net_path(set, settings, {&alpha, 1}), set.features()), alpha};
      w = latest.fits.coefficients;
    }
    return norm_of(w);
  };
  const auto on_sphere = [&](double alpha) {
    const double norm = norm_at(alpha);
    scale_to_radius(latest.fits, norm, radius, factors);
    return std::move(latest);
  };
  if (unpenalised_norm(norm_at, radius) <= radius) return latest;
  NormAt trial{elastic_net_alpha_range(set, settings).largest, 0};
  if (radius == 0) return on_sphere(trial.alpha);

  // If least squares has many solutions, the path may end at one that is inside the ball. Its last stretch is straight,
  // which spares the slow solves near alpha 0.
  const VectorXd unpenalised = w;
  const double negligible = 1e-14 * square(problem.norms()[set.features()]) / problem.weight();
  const auto is_least_squares = [&](VectorXd end) {
    if (unpenalised.size() == 0) return false;
    add_scaled(end, -1, unpenalised);
    return SquaredLoss(problem)(select(end, problem.varying()), end, 0) <= negligible;
  };
  while (true) {
    const NormAt inside = trial;
    const VectorXd earlier = w;  // NOLINT(performance-unnecessary-copy-initialization): norm_at replaces w
    trial = {inside.alpha / 4, norm_at(inside.alpha / 4)};
    if (trial.norm >= radius)
      return on_sphere(narrow_bracket(trial, inside, norm_at, [&](double norm) { return norm / radius - 1; }));
    const std::optional<VectorXd> end = inside.norm > 0 ? extrapolate_to_zero(earlier, w) : std::nullopt;
    if (end && norm_of(*end) <= radius && is_least_squares(*end))
      return {problem.fits(consecutive(set.features()), to_matrix(*end)), 0};
    // No point of the ball has an objective lower by more than alpha radius.
    if (trial.alpha * radius <= negligible) return latest;
  }
}

}  // namespace foldwise::detail
