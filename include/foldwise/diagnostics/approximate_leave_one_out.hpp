#pragma once

#include <foldwise/detail/inference/leave_one_out_step.hpp>
#include <foldwise/linear/lasso.hpp>
#include <foldwise/linear/logistic_regression.hpp>
#include <foldwise/linear/regularization_path.hpp>

namespace foldwise {

/// Estimates of leave-one-out, for each alpha in the caller's order.
class ApproximateLeaveOneOut {
 public:
  ApproximateLeaveOneOut(Eigen::VectorXd alphas, Eigen::VectorXd scores, Eigen::MatrixXd predictions, Index refits)
      : alphas_(std::move(alphas)), scores_(std::move(scores)), predictions_(std::move(predictions)), refits_(refits) {}

  /// The mean squared error or the mean log loss.
  [[nodiscard]] const Eigen::VectorXd& scores() const& { return scores_; }
  [[nodiscard]] Eigen::VectorXd scores() const&& { return scores_; }
  /// Rows x alphas. For logistic regression, the probability of the greater label.
  [[nodiscard]] const Eigen::MatrixXd& predictions() const& { return predictions_; }
  [[nodiscard]] Eigen::MatrixXd predictions() const&& { return predictions_; }

  /// Of the least score; a tie goes to the larger alpha.
  [[nodiscard]] Index best_index() const {
    Index best = 0;
    for (Index a = 1; a < scores_.size(); ++a)
      best = std::pair(scores_[a], -alphas_[a]) < std::pair(scores_[best], -alphas_[best]) ? a : best;

    return best;
  }
  [[nodiscard]] double best_alpha() const { return alphas_[best_index()]; }

  /// The number of rows that were refitted, at some alphas, because their step could not be trusted.
  [[nodiscard]] Index refits() const { return refits_; }

 private:
  Eigen::VectorXd alphas_;
  Eigen::VectorXd scores_;
  Eigen::MatrixXd predictions_;
  Index refits_;
};

namespace detail {

using PathSolver = Callback<LinearFits(const TrainingSet&, std::span<const double>)>;

/// Replaces each score that is not finite by that of the fit without its row. Returns the number of such rows.
inline Index refit_untrusted(const Dataset& data, const VectorXd& alphas, PathSolver solve, MatrixXd& scores) {
  std::vector<bool> is_untrusted(to_size(scores.rows()), false);
  for (Index a = 0; a < scores.cols(); ++a) {
    if (all_finite(&scores(0, a), scores.rows())) continue;
    for (Index row = 0; row < scores.rows(); ++row)
      at(is_untrusted, row) = at(is_untrusted, row) || !is_finite(scores(row, a));
  }
  Indices rows = consecutive(scores.rows());
  std::erase_if(rows, [&](Index row) { return !at(is_untrusted, row); });
  const Index count = std::ssize(rows);
  const double nanoseconds = 20 * to_double(count) * to_double(data.stored_values() + 1000);
  parallel_for(count, threads_for(count, nanoseconds), [&](Index task, Index /*worker*/) {
    const Index row = at(rows, task);
    Indices needed = consecutive(scores.cols());
    std::erase_if(needed, [&](Index a) { return is_finite(scores(row, a)); });
    Indices others = consecutive(scores.rows());
    others.erase(others.begin() + row);
    TrainingSet set(data, std::move(others));
    set.mark_as_fold();
    const MatrixXd values = evaluate(solve(set, as_span(select(alphas, needed))), data, {&row, 1});
    for (Index k = 0; k < values.cols(); ++k) scores(row, at(needed, k)) = values(0, k);
  });
  return count;
}

/// `finish(column)` turns one alpha's scores into predictions, and returns their total loss.
inline ApproximateLeaveOneOut summarise_steps(const Dataset& data, const VectorXd& alphas, IndexSpan order,
                                              PathSolver solve, MatrixXd scores, Callback<double(double*)> finish) {
  const Index refits = refit_untrusted(data, select(alphas, order), solve, scores);
  VectorXd losses(alphas.size());
  parallel_for(scores.cols(), threads_for(scores.cols(), 2 * to_double(scores.size())), [&](Index a, Index /*worker*/) {
    losses[at(order, a)] = finish(&scores(0, a)) / to_double(scores.rows());
  });
  return {alphas, std::move(losses),
          std::is_sorted(order.begin(), order.end()) ? std::move(scores) : select_columns(scores, places_of(order)),
          refits};
}

inline ApproximateLeaveOneOut approximate_regression(const TrainingSet& set, const ElasticNetSettings& settings,
                                                     const VectorXd& alphas) {
  const Indices order = checked_order(set, alphas);
  const VectorXd sorted = select(alphas, order);
  const auto solve = [&](const TrainingSet& rows, std::span<const double> some) {
    return elastic_net_path(rows, settings, some);
  };
  const LinearFits fits = solve(set, as_span(sorted));
  const CentredProblem problem(set, settings.fit_intercept, settings.penalty_factors);
  const double* y = set.data().y.data;
  const auto derivatives = [y](Index first_row, std::span<const double> scores, double* slopes, double* curvatures) {
    std::copy(scores.begin(), scores.end(), slopes);
    add_scaled(slopes, -1, y + first_row, std::ssize(scores));
    std::fill_n(curvatures, scores.size(), 1.0);
  };
  return summarise_steps(
      set.data(), alphas, order, solve,
      LeaveOneOutStep(problem, ElasticNetPenalty(problem, settings), {derivatives, true}, fits, as_span(sorted))
          .scores(),
      [&](const double* predictions) {
        VectorXd errors = to_matrix(set.data().y);
        add_scaled(errors.data(), -1, predictions, errors.size());
        return dot(errors, errors);
      });
}

inline ApproximateLeaveOneOut approximate_logistic(const TrainingSet& set, const ElasticNetSettings& settings,
                                                   bool balanced, const VectorXd& alphas) {
  const std::string_view caller = set.data().caller;
  const Indices order = checked_order(set, alphas);
  const VectorXd sorted = select(alphas, order);
  const LabelledRows labels(set, balanced);
  if (labels.outputs() > 1)
    reject(caller, "y has ", labels.classes.size(), " classes; the approximation is for two classes");
  const auto solve = [&](const TrainingSet& rows, std::span<const double> some) {
    return logistic_path(rows, settings, balanced, some);
  };
  const LinearFits fits = solve(set, as_span(sorted));
  CentredProblem problem(set, settings.fit_intercept, settings.penalty_factors);
  problem.centre_on_typical_rows();
  const auto derivatives = [&](Index first_row, std::span<const double> scores, double* slopes, double* curvatures) {
    const double* weights = &labels.weights[first_row];
    std::copy(scores.begin(), scores.end(), slopes);
    log_loss_and_slopes({slopes, std::ssize(scores), 1, 1, 0}, &labels.truth[first_row], weights);
    for (Index i = 0; i < std::ssize(scores); ++i)
      curvatures[i] = std::abs(slopes[i]) * std::max(0.0, 1 - std::abs(slopes[i]) / weights[i]);
  };
  const VectorXd ones = filled(set.rows(), 1);
  return summarise_steps(
      set.data(), alphas, order, solve,
      LeaveOneOutStep(problem, ElasticNetPenalty(caller, 1, settings), {derivatives, false}, fits, as_span(sorted))
          .scores(),
      [&](double* scores) {
        // As in `log_loss`, a row's own label has a probability of at least epsilon.
        const double most_wrong = -std::log(epsilon);
        for (Index i = 0; i < set.rows(); ++i)
          scores[i] = labels.truth[i] > 0 ? std::max(scores[i], -most_wrong) : std::min(scores[i], most_wrong);
        // The slope is the probability of the greater label, less 1 if that is the row's own.
        const double loss = log_loss_and_slopes({scores, set.rows(), 1, 1, 0}, labels.truth.data(), ones.data());
        add_scaled(scores, 1, labels.truth.data(), set.rows());
        return loss;
      });
}

}  // namespace detail

/// Estimates the leave-one-out error at each of `alphas` by one Newton step per row from the fit on all rows. Rows
/// that weigh too much on the fit for that are refitted. Logistic regression must have two classes.
template <class E, FeatureData X, VectorData Y>
  requires std::same_as<E, Lasso> || std::same_as<E, ElasticNet> || std::same_as<E, LogisticRegression>
[[nodiscard]] ApproximateLeaveOneOut approximate_leave_one_out(const E& estimator, const X& x, const Y& y,
                                                               const Numbers& alphas) {
  constexpr const char* caller = "approximate_leave_one_out";
  return detail::with_final_set(caller, estimator, x, y, {}, [&](const E& /*last*/, const TrainingSet& set) {
    if (set.rows() < 2) detail::reject(caller, "X has 1 row; leaving one out needs at least 2");
    detail::check_memory(caller, "the predictions", detail::bytes_of(set.rows(), alphas.size()), default_memory_limit);
    if constexpr (std::same_as<E, LogisticRegression>) {
      return detail::approximate_logistic(set, detail::checked_settings(estimator, estimator.l1_ratio, set),
                                          estimator.balanced, alphas);
    } else if constexpr (std::same_as<E, ElasticNet>) {
      return detail::approximate_regression(set, detail::checked_settings(estimator, estimator.l1_ratio, set), alphas);
    } else {
      return detail::approximate_regression(set, detail::checked_settings(estimator, 1, set), alphas);
    }
  });
}

}  // namespace foldwise
