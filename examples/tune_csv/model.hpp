// The data and the two kinds of model.
#pragma once

#include <variant>

#include "arguments.hpp"

namespace tune_csv {

struct Data {
  Data(const fw::Table& table, const fw::Schema& schema)
      : X(table.matrix(schema, fw::Missing::keep)), y(table.vector(schema)) {}

  Eigen::MatrixXd X;  ///< A missing cell is NaN.
  Eigen::VectorXd y;
};

/// Every model that is kept has an imputer, since a later file may have gaps where this one has none.
template <class Last>
using Fitted = fw::PipelineModel<fw::Imputation, fw::PolynomialExpansion, fw::Standardization, Last>;
using Regressor = Fitted<fw::LinearModel>;
using Classifier = Fitted<fw::LogisticModel>;
using Model = std::variant<Regressor, Classifier>;

/// `last` behind polynomial features and a scaler, and those behind any `imputer`.
template <class Last, class... Imputer>
auto make_pipeline(int degree, const Last& last, Imputer... imputer) {
  return fw::Pipeline{imputer..., fw::PolynomialFeatures{.degree = degree}, fw::StandardScaler{}, last};
}

}  // namespace tune_csv
