#pragma once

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

using PathSolver = Callback<LinearFits(const TrainingSet&, std::span<const double>, const SolveOptions&)>;

ApproximateLeaveOneOut estimate_leave_one_out(const TrainingSet& set, const Objective& objective,
                                              const VectorXd& alphas, PathSolver solve);

}  // namespace detail

/// Estimates the leave-one-out error at each of `alphas` by one Newton step per row from the fit on all rows. Rows
/// that weigh too much on the fit for that are refitted. Logistic regression must have two classes.
template <class E, FeatureData X, VectorData Y>
  requires detail::DeclaresObjective<E> && (!LeaveOneOutEstimator<E>)
[[nodiscard]] ApproximateLeaveOneOut
    approximate_leave_one_out(const E& estimator, const X& x, const Y& y, const Numbers& alphas) {
  constexpr const char* caller = "approximate_leave_one_out";
  return detail::with_final_set(caller, estimator, x, y, {}, [&](const E& /*last*/, const TrainingSet& set) {
    return detail::estimate_leave_one_out(set, estimator.objective(set), alphas,
                                          [&](const auto&... arguments) { return estimator.solve_path(arguments...); });
  });
}

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/inference/approximate_leave_one_out.ipp>
#endif
