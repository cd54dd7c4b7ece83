#pragma once

#include <Eigen/Core>
#include <fstream>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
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
  const std::string path = FOLDWISE_EXAMPLE_DATA "/auto_mpg.csv";
  std::ifstream file(path);
  std::string line;
  if (!std::getline(file, line)) throw std::runtime_error("cannot read the header of " + path);

  std::vector<Car> cars;
  while (std::getline(file, line)) {
    std::istringstream fields(line);
    const auto next_field = [&fields] {
      std::string field;
      std::getline(fields, field, ',');
      return field;
    };
    Car& car = cars.emplace_back();
    car.mpg = std::stod(next_field());
    if (const std::string field = next_field(); !field.empty()) car.horsepower = std::stod(field);
    car.weight = std::stod(next_field());
    car.displacement = std::stod(next_field());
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
