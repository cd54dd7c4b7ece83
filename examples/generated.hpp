#pragma once

#include <Eigen/Core>
#include <cmath>
#include <cstdint>
#include <random>

/// Uniform noise of mean 0 and variance 1. Unlike the standard distributions, it is the same on every platform.
class Noise {
 public:
  explicit Noise(std::uint64_t seed) : engine_(seed) {}

  Eigen::MatrixXd operator()(Eigen::Index rows, Eigen::Index columns = 1) {
    Eigen::MatrixXd values(rows, columns);
    for (double& value : values.reshaped())
      value = std::sqrt(12.0) * (static_cast<double>(engine_() >> 11U) * 0x1p-53 - 0.5);
    return values;
  }

 private:
  std::mt19937_64 engine_;
};

struct Sample {
  Eigen::MatrixXd X;
  Eigen::VectorXd y;
};

/// y = 3 x0 - 2 x1 + x2 + noise of variance 1. The other features do not matter.
inline Sample three_true_features(Eigen::Index rows, Eigen::Index features, std::uint64_t seed) {
  Noise noise(seed);
  Sample sample{noise(rows, features), noise(rows)};
  sample.y += 3 * sample.X.col(0) - 2 * sample.X.col(1) + sample.X.col(2);
  return sample;
}
