// Logistic regression, and approximate leave-one-out.

#include "tasks.hpp"

namespace benchmarks {
namespace {

const fw::LogisticRegression l2{};
const fw::LogisticRegression l1{.l1_ratio = 1};

/// Unshuffled, so that the peers have the same folds and choose the same alpha. The rows are in random order.
const fw::StratifiedKFold shared_folds{.folds = 5, .shuffle = false};

/// Saves a model or a path: for each column of coefficients its alpha, its intercept and the column.
void save_with_intercepts(const Trial& trial, const Eigen::VectorXd& alphas, const auto& fits) {
  Eigen::MatrixXd parameters(1 + fits.coefficients().rows(), alphas.size());
  parameters << fits.intercepts().transpose(), fits.coefficients();
  trial.save(alphas, parameters);
}

void save_model(const Trial& trial, double alpha, const fw::LogisticModel& model) {
  save_with_intercepts(trial, Eigen::VectorXd::Constant(model.intercepts().size(), alpha), model);
}

fw::LogisticRegression l1_at_middle_alpha(const Data& data) {
  return {.alpha = data.lasso_alphas(data.lasso_alphas.size() / 2), .l1_ratio = 1};
}

void time_logistic_fit(const Trial& trial, const fw::LogisticRegression& estimator, const auto& X,
                       const Eigen::VectorXd& y) {
  save_model(trial, estimator.alpha, trial.time([&] { return estimator.fit(X, y); }));
}

void time_logistic_path(const Trial& trial, const fw::LogisticRegression& estimator, const auto& X,
                        const Eigen::VectorXd& y, const Eigen::VectorXd& alphas) {
  save_with_intercepts(trial, alphas, trial.time([&] { return fw::regularization_path(estimator, X, y, alphas); }));
}

void time_logistic_search(const Trial& trial, const std::vector<fw::LogisticRegression>& candidates, const Data& data) {
  const auto search =
      trial.time([&] { return fw::grid_search(candidates, data.X, data.y, shared_folds, fw::log_loss); });
  save_model(trial, search.best_estimator().alpha, search.best_model());
}

void l2_fit(const Trial& trial, const Data& data) { time_logistic_fit(trial, l2, data.X, data.y); }

void l1_fit(const Trial& trial, const Data& data) {
  time_logistic_fit(trial, l1_at_middle_alpha(data), data.X, data.y);
}

void sparse_l2_fit(const Trial& trial, const Data& data) { time_logistic_fit(trial, l2, data.sparse_X, data.y); }

void sparse_l1_fit(const Trial& trial, const Data& data) {
  time_logistic_fit(trial, l1_at_middle_alpha(data), data.sparse_X, data.y);
}

void l2_path(const Trial& trial, const Data& data) { time_logistic_path(trial, l2, data.X, data.y, data.ridge_alphas); }

void l1_path(const Trial& trial, const Data& data) { time_logistic_path(trial, l1, data.X, data.y, data.lasso_alphas); }

void sparse_l1_path(const Trial& trial, const Data& data) {
  time_logistic_path(trial, l1, data.sparse_X, data.y, data.lasso_alphas);
}

void l2_search(const Trial& trial, const Data& data) {
  time_logistic_search(trial, with_alphas(l2, data.ridge_alphas), data);
}

void l1_search(const Trial& trial, const Data& data) {
  time_logistic_search(trial, with_alphas(l1, data.lasso_alphas), data);
}

void approximate_lasso(const Trial& trial, const Data& data) {
  trial.time([&] { return fw::approximate_leave_one_out(fw::Lasso{}, data.X, data.y, data.lasso_alphas); });
}

void approximate_l2(const Trial& trial, const Data& data) {
  trial.time([&] { return fw::approximate_leave_one_out(l2, data.X, data.y, data.ridge_alphas); });
}

void approximate_l1(const Trial& trial, const Data& data) {
  trial.time([&] { return fw::approximate_leave_one_out(l1, data.X, data.y, data.lasso_alphas); });
}

Tasks tasks() {
  return {
      {"l2_fit", l2_fit},
      {"l1_fit", l1_fit},
      {"sparse_l2_fit", sparse_l2_fit},
      {"sparse_l1_fit", sparse_l1_fit},
      {"l2_path", l2_path},
      {"l1_path", l1_path},
      {"sparse_l1_path", sparse_l1_path},
      {"l2_search", l2_search},
      {"l1_search", l1_search},
      {"approximate_lasso", approximate_lasso},
      {"approximate_l2", approximate_l2},
      {"approximate_l1", approximate_l1},
  };
}

}  // namespace
}  // namespace benchmarks

int main(int argc, char** argv) { return benchmarks::run_foldwise_program(argc, argv, benchmarks::tasks()); }
