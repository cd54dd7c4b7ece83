#include <foldwise/detail/solvers/descent/gradient_descent.hpp>
#include <foldwise/detail/solvers/descent/proximal_gradient.hpp>
#include <foldwise/detail/solvers/glm/glm_path.hpp>
#include <foldwise/detail/solvers/glm/objective.hpp>

namespace foldwise::detail {

/// Sets the penalties and the slopes' scales, for `outputs` runs of coefficients that are followed by the `intercepts`.
/// `spread` is the typical size of a residual.
inline void set_coordinates(DescentProblem& posed, const CentredProblem& problem, const Objective& objective,
                            Index outputs, Index intercepts, double spread) {
  const double n = problem.weight();
  const ElasticNetPenalty penalty(posed.caller, objective.is_summed ? objective.alpha / n : objective.alpha,
                                  objective.penalty);
  const Index p = std::ssize(problem.varying());
  posed.l1 = posed.l2 = filled(p * outputs, 0);
  posed.slope_scales = filled(p * outputs + intercepts, spread);
  posed.positive = objective.penalty.positive;
  for (Index i = 0; i < p * outputs; ++i) {
    const Index j = at(problem.varying(), i % p);
    posed.l1[i] = penalty.l1(j);
    posed.l2[i] = penalty.l2(j);
    posed.slope_scales[i] *= problem.norms()[j] / std::sqrt(n);
  }
}

inline Descent descend_squares(const TrainingSet& set, const Objective& objective, const DescentSettings& settings) {
  prefer_moments(set);
  const CentredProblem problem(set, objective.penalty.fit_intercept, objective.penalty.penalty_factors);
  const SquaredLoss loss(problem);
  const auto always_bounded = [](const VectorXd& /*w*/) {};
  DescentProblem posed{
      .caller = set.data().caller, .loss = loss, .check_bounded = always_bounded, .curvature = loss.curvature()};
  set_coordinates(posed, problem, objective, 1, 0, problem.target_length() / std::sqrt(problem.weight()));
  const ProximalGradient descent(posed, settings);
  VectorXd w = filled(posed.l1.size(), 0);
  std::vector<double> history = descent.run(w);
  return {problem.fits(problem.varying(), to_matrix(w)), std::move(history), descent.learning_rate()};
}

inline Descent descend_loss(const TrainingSet& set, const Objective& objective, const DescentSettings& settings) {
  const std::string_view caller = set.data().caller;
  const Loss& rows_loss = *objective.loss;
  const CentredProblem problem(set, objective.penalty.fit_intercept, objective.penalty.penalty_factors);
  const Index outputs = rows_loss.outputs();
  const Index p = std::ssize(problem.varying());
  check_memory(caller, "the scores of every output", bytes_of(set.rows() + 12 * p, outputs), set.data().memory_limit);
  const RowBlocks design(problem, problem.varying(), true);
  const ElasticNetPenalty penalty(caller, 1, objective.penalty);
  const GlmObjective smooth_part(problem, rows_loss, penalty, design);

  // A point of `GlmObjective` has each intercept after its own coefficients, whereas the descent has them all last.
  const auto place = [&](Index i) { return i < p * outputs ? i + i / p : (i - p * outputs) * (p + 1) + p; };
  const auto interleaved = [&](const VectorXd& x) {
    MatrixXd point(x.size(), 1);
    for (Index i = 0; i < x.size(); ++i) point(place(i), 0) = x[i];
    return point;
  };
  Scratch scratch;
  const View scores = scratch.block(set.rows(), outputs);
  const auto loss = [&](const VectorXd& x, VectorXd& gradient) {
    const MatrixXd sums = smooth_part.losses(interleaved(x), scores);
    for (Index i = 0; i < x.size(); ++i) gradient[i] = sums(place(i), 0) / problem.weight();
    return sums(x.size(), 0) / problem.weight();
  };
  const auto check_bounded = [&](const VectorXd& x) {
    if (settings.radius < infinity || smooth_part.unpenalised_coefficients(objective.alpha) == 0) return;
    if (!smooth_part.falls_for_ever(interleaved(x), objective.alpha)) return;
    throw ConvergenceError(join({caller, ": there is no minimum, because of ", rows_loss.cause_of_no_minimum(),
                                 " by the unpenalised features; use alpha > 0 or a radius"}));
  };

  // Centring uncouples the intercepts from the coefficients in this bound.
  const double bound = rows_loss.greatest_curvature();
  const double spectrum = greatest_eigenvalue(p, [&](const VectorXd& v) {
    VectorXd w = filled(p + 1, 0);
    std::copy_n(v.data(), p, w.data());
    const MatrixXd sums = design.pass(w, [&](Index first, View block, View /*totals*/) {
      set_products(block.data, block.data, &rows_loss.weights()[first], block.rows);
    });
    return VectorXd(to_matrix(view(sums).row_range(0, p)));
  });
  DescentProblem posed{.caller = caller,
                       .loss = loss,
                       .check_bounded = check_bounded,
                       .curvature = bound * spectrum / problem.weight(),
                       .intercept_rate = 1 / bound};
  set_coordinates(posed, problem, objective, outputs, outputs, 0.1);
  const ProximalGradient descent(posed, settings);
  VectorXd x = filled((p + 1) * outputs, 0);
  if (problem.fit_intercept()) std::copy_n(rows_loss.null_scores().data(), outputs, &x[p * outputs]);
  std::vector<double> history = descent.run(x);

  const VectorXd levels = to_matrix(view(x).row_range(p * outputs, outputs));
  LinearFits fits = problem.fits(problem.varying(), to_matrix({x.data(), p, outputs, 1, p}), &levels);
  finish_glm_fits(rows_loss, problem.fit_intercept(), fits);
  return {std::move(fits), std::move(history), descent.learning_rate()};
}

FOLDWISE_ENTRY Descent descend(const TrainingSet& set, const Objective& objective, const DescentSettings& settings) {
  check_non_negative(set.data().caller, "alpha", objective.alpha);
  settings.check(set.data().caller);
  return objective.loss ? descend_loss(set, objective, settings) : descend_squares(set, objective, settings);
}

}  // namespace foldwise::detail
