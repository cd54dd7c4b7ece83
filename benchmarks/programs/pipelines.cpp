// Transformers, and searches among pipelines.

#include "tasks.hpp"

namespace benchmarks {
namespace {

template <class Estimator>
auto scaled_grid(const Eigen::VectorXd& alphas) {
  const auto scaled = [](double alpha) { return fw::Pipeline{fw::StandardScaler{}, Estimator{.alpha = alpha}}; };
  return fw::Grid{scaled, fw::Axis{"alpha", alphas}};
}

void scale(const Trial& trial, const Data& data) {
  trial.time([&] { return fw::StandardScaler{}.fit(data.X).transform(data.X); });
}

void expand(const Trial& trial, const Data& data) {
  trial.time([&] { return fw::PolynomialFeatures{.degree = 4}.fit(data.X).transform(data.X); });
}

void scaled_lasso_search(const Trial& trial, const Data& data) {
  const auto grid = scaled_grid<fw::Lasso>(data.lasso_alphas);
  const auto search = trial.time([&] { return fw::grid_search(grid, data.X, data.y, ten_folds); });
  trial.save(std::get<0>(search.best_parameters()), fw::in_input_units(search.best_model()).coefficients());
}

void scaled_ridge_leave_one_out(const Trial& trial, const Data& data) {
  const auto grid = scaled_grid<fw::Ridge>(data.ridge_alphas);
  trial.time([&] { return fw::grid_search(grid, data.X, data.y, fw::LeaveOneOut{}); });
}

void polynomial_search(const Trial& trial, const Data& data) {
  const auto model = [](int degree, double alpha) {
    return fw::Pipeline{fw::PolynomialFeatures{.degree = degree}, fw::StandardScaler{}, fw::Ridge{.alpha = alpha}};
  };
  const fw::Grid grid{model, fw::Axis{"degree", {1, 2, 3, 4}}, fw::Axis{"alpha", fw::geomspace(1e-3, 1e3, 20)}};
  trial.time([&] { return fw::grid_search(grid, data.X, data.y, fw::KFold{.folds = 5}); });
}

void degree_search(const Trial& trial, const Data& data) {
  const auto model = [](int degree) { return fw::Pipeline{fw::PolynomialFeatures{.degree = degree}, fw::OLS{}}; };
  const fw::Grid grid{model, fw::Axis{"degree", {0, 1, 2, 3, 4, 5, 6}}};
  trial.time([&] { return fw::grid_search(grid, data.X, data.y, fw::LeaveOneOut{}); });
}

Tasks tasks() {
  return {
      {"scale", scale},
      {"expand", expand},
      {"scaled_lasso_search", scaled_lasso_search},
      {"scaled_ridge_leave_one_out", scaled_ridge_leave_one_out},
      {"polynomial_search", polynomial_search},
      {"degree_search", degree_search},
  };
}

}  // namespace
}  // namespace benchmarks

int main(int argc, char** argv) { return benchmarks::run_foldwise_program(argc, argv, benchmarks::tasks()); }
