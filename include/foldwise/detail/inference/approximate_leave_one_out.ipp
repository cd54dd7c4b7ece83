#include <foldwise/detail/inference/leave_one_out_step.hpp>
#include <foldwise/diagnostics/approximate_leave_one_out.hpp>

namespace foldwise::detail {

/// Replaces each score that is not finite by that of the fit without its row. Returns the number of such rows.
inline Index refit_untrusted(const Dataset& data, const VectorXd& alphas, PathSolver solve, MatrixXd& scores) {
  Indices is_untrusted(to_size(scores.rows()), 0);
  for (Index a = 0; a < scores.cols(); ++a) {
    if (all_finite(&scores(0, a), scores.rows())) continue;
    for (Index row = 0; row < scores.rows(); ++row) at(is_untrusted, row) += is_finite(scores(row, a)) ? 0 : 1;
  }
  Indices rows = consecutive(scores.rows());
  detail::erase_where(rows, [&](Index row) { return at(is_untrusted, row) == 0; });
  const Index count = std::ssize(rows);
  const double nanoseconds = 20 * to_double(count) * to_double(data.stored_values() + 1000);
  parallel_for(count, threads_for(count, nanoseconds), [&](Index task, Index /*worker*/) {
    const Index row = at(rows, task);
    Indices needed = consecutive(scores.cols());
    detail::erase_where(needed, [&](Index a) { return is_finite(scores(row, a)); });
    Indices others = consecutive(scores.rows());
    others.erase(others.begin() + row);
    const TrainingSet set(data, std::move(others));
    const MatrixXd values =
        evaluate(solve(set, as_span(select(alphas, needed)), {Digits::enough_to_score}), data, {&row, 1});
    for (Index k = 0; k < values.cols(); ++k) scores(row, at(needed, k)) = values(0, k);
  });
  return count;
}

/// Returns the total squared error or log loss of one alpha's `scores`, and turns them into predictions.
inline double loss_and_predictions(Link link, const VectorXd& truth, double* scores) {
  const Index rows = truth.size();
  switch (link) {
    case Link::identity: {
      VectorXd errors = truth;
      add_scaled(errors.data(), -1, scores, rows);
      return dot(errors, errors);
    }
    case Link::logit:
      break;
  }
  // As in `log_loss`, a row's own label has a probability of at least epsilon.
  const double most_wrong = -std::log(epsilon);
  for (Index i = 0; i < rows; ++i)
    scores[i] = truth[i] > 0 ? std::max(scores[i], -most_wrong) : std::min(scores[i], most_wrong);
  // The slope is the probability of the greater label, less 1 if that is the row's own.
  const double loss = log_loss_and_slopes({scores, rows, 1, 1, 0}, truth.data(), filled(rows, 1).data());
  add_scaled(scores, 1, truth.data(), rows);
  return loss;
}

FOLDWISE_ENTRY ApproximateLeaveOneOut estimate_leave_one_out(const TrainingSet& set, const Objective& objective,
                                                             const VectorXd& alphas, PathSolver solve) {
  const Dataset& data = set.data();
  const Loss* loss = objective.loss.get();
  if (set.rows() < 2) reject(data.caller, "X has 1 row; leaving one out needs at least 2");
  if (loss != nullptr && loss->outputs() > 1)
    reject(data.caller, "y has ", loss->outputs(), " classes; the approximation is for two classes");
  check_memory(data.caller, "the predictions", bytes_of(set.rows(), alphas.size()), data.memory_limit);
  const Indices order = checked_order(set, alphas, PathOrder::descending);
  const VectorXd sorted = select(alphas, order);
  const LinearFits fits = solve(set, as_span(sorted), {});
  CentredProblem problem(set, objective.penalty.fit_intercept, objective.penalty.penalty_factors);
  if (loss != nullptr) problem.centre_on_typical_rows();
  const ElasticNetPenalty penalty(data.caller, objective.is_summed ? 1 : problem.weight(), objective.penalty);
  MatrixXd scores = LeaveOneOutStep(problem, penalty, loss, fits, as_span(sorted)).scores();
  const Index refits = refit_untrusted(data, sorted, solve, scores);

  VectorXd truth = to_matrix(data.y);
  for (Index i = 0; fits.link == Link::logit && i < truth.size(); ++i)
    truth[i] = to_double(fits.classes.find(truth[i]));
  VectorXd means(alphas.size());
  parallel_for(scores.cols(), threads_for(scores.cols(), 2 * to_double(scores.size())), [&](Index a, Index /*worker*/) {
    means[at(order, a)] = loss_and_predictions(fits.link, truth, &scores(0, a)) / to_double(scores.rows());
  });
  if (!is_run(order)) scores = select_columns(scores, places_of(order));
  return {alphas, std::move(means), std::move(scores), refits};
}

}  // namespace foldwise::detail
