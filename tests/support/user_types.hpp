#pragma once

// Types as a user would write them: no base class, trait or registration.

#include <foldwise/foldwise.hpp>
#include <vector>

#include "support/problems.hpp"
#include "support/test.hpp"

namespace support {

struct ConstantModel {
  double value = 0;
  [[nodiscard]] VectorXd predict(const MatrixXd& X) const { return VectorXd::Constant(X.rows(), value); }
};

/// Predicts a multiple of the mean target. It takes no weights.
struct ShrunkenMean {
  double factor = 1;
  [[nodiscard]] ConstantModel fit(const MatrixXd& /*X*/, const VectorXd& y) const { return {factor * y.mean()}; }
};

/// Divides each column by its largest training magnitude. It takes no weights.
struct MaxAbsScaler {
  struct Fitted {
    VectorXd largest;
    [[nodiscard]] MatrixXd transform(const MatrixXd& X) const { return X * largest.cwiseInverse().asDiagonal(); }
  };
  [[nodiscard]] Fitted fit(const MatrixXd& X) const { return {X.cwiseAbs().colwise().maxCoeff().transpose()}; }
};

/// Hands out the splits that it was given.
struct ListedSplits {
  std::vector<fw::Split> splits;
  [[nodiscard]] std::vector<fw::Split> split(const VectorXd& /*y*/) const { return splits; }
};

}  // namespace support
