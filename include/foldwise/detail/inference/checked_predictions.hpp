#pragma once

#include <foldwise/detail/search/refits.hpp>

namespace foldwise::detail {

template <class E, class X>
void check_regressor(std::string_view caller, const E& estimator) {
  if (predicts_labels<FeaturesOf<X>, VectorXd>(estimator))
    reject(caller, "the estimator predicts class labels; it must be a regressor");
}

/// A regression model's predictions: one finite value per row.
template <class Model, class Features>
VectorXd checked_predictions(std::string_view caller, const Model& model, const Features& x) {
  const MatrixXd predictions = as_targets(model.predict(x));
  check_result(caller, "predict", predictions, x.rows(), 1);
  return checked_output(caller, "predictions", predictions, x.rows(), 1);
}

}  // namespace foldwise::detail
