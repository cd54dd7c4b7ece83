#pragma once

#include <foldwise/linear/ols.hpp>

namespace foldwise::detail {

class DesignGeometry;

/// A least-squares fit, with the sums that its statistics are made of.
struct OlsInference {
  [[nodiscard]] Index parameters() const { return rank + (has_intercept ? 1 : 0); }
  [[nodiscard]] Index freedom() const { return rows - parameters(); }
  [[nodiscard]] double noise_variance() const { return freedom() > 0 ? rss / to_double(freedom()) : not_a_number; }

  LinearModel model;
  std::shared_ptr<const DesignGeometry> geometry;
  Index rank;
  VectorXd leverages;
  VectorXd lengths;  ///< Of the features and, last, the target; centred if there is an intercept.
  bool has_intercept;
  Index rows;  ///< The rows with positive weight.
  double rss;
  double log_weights = 0;
};

OlsInference infer(const OLS& estimator, const TrainingSet& set);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/inference/ols_inference.ipp>
#endif
