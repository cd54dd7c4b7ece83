// Linear estimators on dense, column-major doubles.

#include "tasks.hpp"

namespace benchmarks {
namespace {

const fw::ElasticNet elastic_net{.l1_ratio = 0.5};

std::vector<fw::Ridge> ridges(const Data& data) { return with_alphas(fw::Ridge{}, data.ridge_alphas); }

Eigen::VectorXd elastic_net_alphas(const Data& data) { return data.lasso_alphas / elastic_net.l1_ratio; }

void ols_fit(const Trial& trial, const Data& data) {
  trial.time([&] { return fw::OLS{}.fit(data.X, data.y); });
}

void ridge_fit(const Trial& trial, const Data& data) {
  trial.time([&] { return fw::Ridge{}.fit(data.X, data.y); });
}

void weighted_ridge_fit(const Trial& trial, const Data& data) {
  trial.time([&] { return fw::Ridge{}.fit(data.X, data.y, data.weights); });
}

void lasso_fit(const Trial& trial, const Data& data) {
  const fw::Lasso lasso{.alpha = data.lasso_alphas(data.lasso_alphas.size() / 2)};
  const auto model = trial.time([&] { return lasso.fit(data.X, data.y); });
  trial.save(lasso.alpha, model.coefficients());
}

void predict(const Trial& trial, const Data& data) {
  const auto model = fw::Ridge{}.fit(data.X, data.y);
  trial.time([&] { return model.predict(data.X); });
}

void ridge_folds(const Trial& trial, const Data& data) {
  trial.time([&] { return fw::cross_validate(fw::Ridge{}, data.X, data.y, ten_folds); });
}

void ridge_out_of_fold(const Trial& trial, const Data& data) {
  trial.time([&] { return fw::cross_val_predict(fw::Ridge{}, data.X, data.y, ten_folds); });
}

void ridge_search(const Trial& trial, const Data& data) { time_search(trial, ridges(data), data.X, data.y, ten_folds); }

void ridge_leave_one_out(const Trial& trial, const Data& data) {
  time_search(trial, ridges(data), data.X, data.y, fw::LeaveOneOut{});
}

void lasso_path(const Trial& trial, const Data& data) {
  time_path(trial, fw::Lasso{}, data.X, data.y, data.lasso_alphas);
}

void lasso_descent_path(const Trial& trial, const Data& data) {
  time_path(trial, fw::Lasso{.solver = fw::LassoSolver::coordinate_descent}, data.X, data.y, data.lasso_alphas);
}

void lasso_search(const Trial& trial, const Data& data) { time_search(trial, lassos(data), data.X, data.y, ten_folds); }

void lasso_holdout(const Trial& trial, const Data& data) {
  time_search(trial, lassos(data), data.X, data.y, fw::Holdout{});
}

void lasso_leave_one_out(const Trial& trial, const Data& data) {
  time_search(trial, lassos(data), data.X, data.y, fw::LeaveOneOut{});
}

void weighted_lasso_search(const Trial& trial, const Data& data) {
  time_search(trial, lassos(data), data.X, data.y, ten_folds, fw::Options{.weights = data.weights});
}

void absolute_error_search(const Trial& trial, const Data& data) {
  time_search(trial, lassos(data), data.X, data.y, ten_folds, fw::mean_absolute_error);
}

void elastic_net_path(const Trial& trial, const Data& data) {
  time_path(trial, elastic_net, data.X, data.y, elastic_net_alphas(data));
}

void elastic_net_search(const Trial& trial, const Data& data) {
  time_search(trial, with_alphas(elastic_net, elastic_net_alphas(data)), data.X, data.y, ten_folds);
}

Tasks tasks() {
  return {
      {"ols_fit", ols_fit},
      {"ridge_fit", ridge_fit},
      {"weighted_ridge_fit", weighted_ridge_fit},
      {"lasso_fit", lasso_fit},
      {"predict", predict},
      {"ridge_folds", ridge_folds},
      {"ridge_out_of_fold", ridge_out_of_fold},
      {"ridge_search", ridge_search},
      {"ridge_leave_one_out", ridge_leave_one_out},
      {"lasso_path", lasso_path},
      {"lasso_descent_path", lasso_descent_path},
      {"lasso_search", lasso_search},
      {"lasso_holdout", lasso_holdout},
      {"lasso_leave_one_out", lasso_leave_one_out},
      {"weighted_lasso_search", weighted_lasso_search},
      {"absolute_error_search", absolute_error_search},
      {"elastic_net_path", elastic_net_path},
      {"elastic_net_search", elastic_net_search},
  };
}

}  // namespace
}  // namespace benchmarks

int main(int argc, char** argv) { return benchmarks::run_foldwise_program(argc, argv, benchmarks::tasks()); }
