#pragma once

#include <foldwise/detail/base/messages.hpp>
#include <foldwise/detail/data/dataset.hpp>
#include <foldwise/extending/linear_fits.hpp>

// Applying linear functions to every row of a caller's X, at the speed of memory.
namespace foldwise::detail {

/// Function `k` of the sample whose feature j is `feature(j)`. `fits` lists every feature in order.
template <class Feature>
double evaluate_one(const LinearFits& fits, Index k, const Feature& feature) {
  double sum = 0;
  for (Index j = 0; j < fits.centre.size(); ++j) sum += (feature(j) - fits.centre[j]) * fits.coefficients(j, k);
  if (!is_finite(sum))
    reject("predict_one", is_nan(sum) ? "the sample has a NaN that no step takes, or " : "the sample ",
           "is so large that a prediction overflows");
  return fits.levels[k] + sum;
}

/// `fits` lists every feature in order. Any value that is not finite spoils its row's sum, even at a zero
/// coefficient, so dense input needs no pass of its own to be checked.
void predict_into(const LinearFits& fits, const Dataset& data, View result);

/// Predictions in the caller's scalar type: a vector if `Columns` is 1.
template <class Scalar, int Columns>
Eigen::Matrix<Scalar, Eigen::Dynamic, Columns> predict(const LinearFits& fits, const Dataset& data) {
  Eigen::Matrix<double, Eigen::Dynamic, Columns> result(data.rows(), fits.size());
  predict_into(fits, data, result);
  if constexpr (std::same_as<Scalar, double>) {
    return result;
  } else {
    return result.template cast<Scalar>();
  }
}

/// All the features of `data`, after `adjust(column, values, count)` has had each run of values.
MatrixXd transformed_features(const Dataset& data, Callback<void(Index, double*, Index)> adjust);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/fitting/prediction.ipp>
#endif
