#pragma once

#include <Eigen/Core>
#include <cmath>
#include <foldwise/io/csv.hpp>
#include <optional>
#include <vector>

namespace auto_mpg {

struct Car {
  double mpg = 0;
  std::optional<double> horsepower;
  double weight = 0;
  double displacement = 0;
};

/// The columns of X are horsepower, weight and displacement; y is mpg.
struct Dataset {
  Eigen::MatrixXd X;
  Eigen::VectorXd y;
};

/// All 398 cars, in the order of the file.
inline std::vector<Car> read_cars() {
  const foldwise::Table table = foldwise::read_csv(FOLDWISE_EXAMPLE_DATA "/auto_mpg.csv");
  const Eigen::MatrixXd values = table.matrix({"mpg", "weight", "displacement"});
  const Eigen::VectorXd horsepower = table.vector("horsepower", foldwise::Missing::keep);

  std::vector<Car> cars;
  cars.reserve(static_cast<std::size_t>(table.rows()));
  for (Eigen::Index i = 0; i < table.rows(); ++i) {
    cars.push_back({.mpg = values(i, 0),
                    .horsepower = std::isnan(horsepower[i]) ? std::nullopt : std::optional(horsepower[i]),
                    .weight = values(i, 1),
                    .displacement = values(i, 2)});
  }
  return cars;
}

/// Those of the cars whose horsepower is known.
inline Dataset complete(const std::vector<Car>& cars) {
  Eigen::MatrixXd table(std::ssize(cars), 4);
  Eigen::Index rows = 0;
  for (const Car& car : cars) {
    if (car.horsepower) table.row(rows++) << *car.horsepower, car.weight, car.displacement, car.mpg;
  }
  return {.X = table.topLeftCorner(rows, 3), .y = table.col(3).head(rows)};
}

}  // namespace auto_mpg
