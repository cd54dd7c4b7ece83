// Ridge and Lasso on nine features: horsepower, weight and displacement, their squares and their products.

#include <foldwise/foldwise.hpp>
#include <foldwise/io/svg.hpp>
#include <iostream>
#include <string>
#include <vector>

#include "auto_mpg.hpp"
#include "table.hpp"

namespace fw = foldwise;

namespace {

constexpr fw::PolynomialFeatures quadratic{.degree = 2};
constexpr fw::KFold ten_folds{.folds = 10, .shuffle = false};

std::vector<std::string> term_names(const Eigen::MatrixXd& X) {
  return quadratic.fit(X).feature_names({"hp", "weight", "disp"});
}

auto scaled_ridge(double alpha) { return fw::Pipeline{quadratic, fw::StandardScaler{}, fw::Ridge{.alpha = alpha}}; }

void compare_coefficients(const Eigen::MatrixXd& X, const Eigen::VectorXd& y) {
  const Eigen::MatrixXd features = quadratic.fit(X).transform(X);
  const std::vector<std::string> names = term_names(X);

  const auto ols = fw::OLS{}.fit(features, y);
  const auto weak = fw::Ridge{.alpha = 1e-5}.fit(features, y);
  const auto strong = fw::Ridge{.alpha = 1e4}.fit(features, y);
  const auto lasso = fw::Lasso{.alpha = 10}.fit(features, y);

  std::cout << "Coefficients on " << y.size() << " cars, unscaled\n";
  print_row("term", "OLS", "Ridge(1e-5)", "Ridge(1e4)", "Lasso(10)");
  print_row("intercept", ols.intercept(), weak.intercept(), strong.intercept(), lasso.intercept());
  for (Eigen::Index j = 0; const std::string& name : names) {
    print_row(name, ols.coefficients()[j], weak.coefficients()[j], strong.coefficients()[j], lasso.coefficients()[j]);
    ++j;
  }
  std::cout << "A tiny alpha gives OLS back. Ridge shrinks, but only Lasso reaches zero: it keeps "
            << lasso.support().size() << " of " << names.size() << " terms.\n";
}

void show_why_scaling_matters(const Eigen::MatrixXd& X, const Eigen::VectorXd& y) {
  constexpr double alpha = 100;
  const auto print_predictions = [&y](const char* unit, const Eigen::MatrixXd& cars) {
    const auto unscaled = fw::Pipeline{quadratic, fw::Ridge{.alpha = alpha}}.fit(cars, y);
    const auto scaled = scaled_ridge(alpha).fit(cars, y);
    print_row(unit, unscaled.predict(cars)[0], scaled.predict(cars)[0]);
  };
  Eigen::MatrixXd X_tons = X;
  X_tons.col(1) /= 2000;

  std::cout << "\nThe first car's mpg according to Ridge(" << alpha << ")\n";
  print_row("weight in", "unscaled", "scaled");
  print_predictions("pounds", X);
  print_predictions("tons", X_tons);
  std::cout << "The penalty depends on the units, unless the features are scaled first.\n";
}

void choose_alpha(const Eigen::MatrixXd& X, const Eigen::VectorXd& y) {
  const fw::Grid grid{scaled_ridge, fw::Axis{"alpha", fw::geomspace(1e-3, 1e3, 7)}};
  const auto search = fw::grid_search(grid, X, y, ten_folds);
  const auto [alpha] = search.best_parameters();

  std::cout << "\nScaled Ridge under 10-fold cross-validation\n" << search;
  std::cout << "\nThe best alpha is " << alpha << ", with a mean squared error of " << search.best_score() << ".\n";
}

void write_figures(const Eigen::MatrixXd& X, const Eigen::VectorXd& y) {
  const Eigen::VectorXd alphas = fw::geomspace(1e-3, 1e5, 33);
  fw::write_svg("ridge_alpha.svg",
                fw::validation_curve(fw::Grid{scaled_ridge, fw::Axis{"alpha", alphas}}, X, y, ten_folds),
                {.title = "Choosing Ridge's alpha by 10-fold cross-validation", .y_label = "mean squared error"});

  fw::SvgOptions options{.y_label = "coefficient of the scaled term", .feature_names = term_names(X)};
  options.title = "Ridge shrinks the coefficients";
  fw::write_svg("ridge_path.svg", fw::regularization_path(scaled_ridge(1), X, y, alphas), options);

  const fw::Pipeline lasso{quadratic, fw::StandardScaler{}, fw::Lasso{}};
  options.title = "Lasso sets them to zero";
  fw::write_svg("lasso_path.svg", fw::regularization_path(lasso, X, y, fw::geomspace(1e-4, 10, 100)), options);
  std::cout << "\nWrote ridge_alpha.svg, ridge_path.svg and lasso_path.svg to the current directory.\n";
}

}  // namespace

int main() {
  const auto [X, y] = auto_mpg::complete(auto_mpg::read_cars());
  compare_coefficients(X, y);
  show_why_scaling_matters(X, y);
  choose_alpha(X, y);
  write_figures(X, y);
}
