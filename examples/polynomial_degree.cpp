// Which polynomial in horsepower predicts a car's fuel economy best?
// The demo of Data 100's lecture on cross-validation; data/README.md has the credits.

#include <algorithm>
#include <array>
#include <cstddef>
#include <foldwise/foldwise.hpp>
#include <foldwise/io/svg.hpp>
#include <iomanip>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "auto_mpg.hpp"
#include "table.hpp"

namespace fw = foldwise;

namespace {

// The lecture's sample, as rows of the file: 25 cars to train on, then 10 to validate with.
constexpr std::array<std::size_t, 35> lecture_rows{201, 215, 344, 48,  323, 369, 67,  54,  345, 378, 279, 265,
                                                   142, 239, 102, 129, 151, 372, 118, 315, 155, 141, 184, 108,
                                                   304, 244, 159, 285, 123, 157, 359, 109, 63,  302, 223};
constexpr fw::Holdout lecture_holdout{.test_fraction = 10.0 / 35.0, .shuffle = false};

/// The lecture's cars and all the others, with horsepower as the only feature.
std::pair<auto_mpg::Dataset, auto_mpg::Dataset> load_sample_and_others() {
  const std::vector<auto_mpg::Car> cars = auto_mpg::read_cars();
  std::vector<auto_mpg::Car> sample(lecture_rows.size());
  std::ranges::transform(lecture_rows, sample.begin(), [&](std::size_t row) { return cars.at(row); });
  std::vector<auto_mpg::Car> others;
  for (std::size_t row = 0; row < cars.size(); ++row) {
    if (std::ranges::count(lecture_rows, row) == 0) others.push_back(cars[row]);
  }
  const auto horsepower_only = [](const auto_mpg::Dataset& data) { return auto_mpg::Dataset{data.X.col(0), data.y}; };
  return {horsepower_only(auto_mpg::complete(sample)), horsepower_only(auto_mpg::complete(others))};
}

}  // namespace

int main() {
  const auto [sample, others] = load_sample_and_others();
  const auto& [X, y] = sample;

  const auto polynomial = [](int degree) { return fw::Pipeline{fw::PolynomialFeatures{.degree = degree}, fw::OLS{}}; };
  const std::vector degrees{0, 1, 2, 3, 4, 5, 6};  // Each is also its own index among the scores.
  const fw::Grid grid{polynomial, fw::Axis{"degree", degrees}};

  const auto [X_train, X_validation, y_train, y_validation] = fw::train_test_split(X, y, lecture_holdout);
  const auto holdout = fw::grid_search(grid, X, y, lecture_holdout);
  std::cout << "Mean squared error of mpg, on " << y_train.size() << " training and " << y_validation.size()
            << " validation cars\n"
            << std::fixed << std::setprecision(6);
  print_row("degree", "training", "validation");
  for (const int degree : degrees) {
    const auto model = polynomial(degree).fit(X_train, y_train);
    print_row(degree, fw::mean_squared_error(y_train, model.predict(X_train)), holdout.mean_scores()[degree]);
  }
  std::cout << "Training error only ever falls. Validation picks degree " << holdout.best_index() << ".\n";

  constexpr fw::KFold five_folds{.folds = 5, .shuffle = false};
  const auto five_fold = fw::grid_search(grid, X, y, five_folds);
  const auto leave_one_out = fw::grid_search(grid, X, y, fw::LeaveOneOut{});
  std::cout << "\nCross-validation lets each of the " << y.size() << " cars take a turn at validating\n"
            << std::defaultfloat << std::showpoint << std::setprecision(8);
  print_row("degree", "5-fold", "leave-one-out");
  for (const int degree : degrees) {
    print_row(degree, five_fold.mean_scores()[degree], leave_one_out.mean_scores()[degree]);
  }
  print_row("best degree", five_fold.best_index(), leave_one_out.best_index());

  // The lecture's own nine test cars are not identified, so all the remaining cars stand in for them.
  const auto [best_degree] = leave_one_out.best_parameters();
  const double test_error = fw::mean_squared_error(others.y, leave_one_out.best_model().predict(others.X));
  std::cout << "\nDegree " << best_degree << ", refitted on all " << y.size() << " cars, has a test error of "
            << test_error << " on the other " << others.y.size() << ".\n";

  fw::FitPlot fits;
  fits.add_points("training", X_train, y_train);
  fits.add_points("validation", X_validation, y_validation);
  for (const int degree : {0, 1, 2, 6}) {
    fits.add_curve("degree " + std::to_string(degree), polynomial(degree).fit(X_train, y_train));
  }
  fw::write_svg("degree_fits.svg", fits,
                {.title = "Polynomials fitted to the training cars", .x_label = "horsepower", .y_label = "mpg"});
  fw::write_svg("degree_holdout.svg", fw::validation_curve(grid, X, y, lecture_holdout),
                {.title = "Training error only ever falls; validation error turns", .y_label = "mean squared error"});
  fw::write_svg("degree_5_fold.svg", fw::validation_curve(grid, X, y, five_folds),
                {.title = "Choosing the degree by 5-fold cross-validation", .y_label = "mean squared error"});
  std::cout << "\nWrote degree_fits.svg, degree_holdout.svg and degree_5_fold.svg to the current directory.\n";
}
