// The data and the kinds of model.
#pragma once

#include <variant>

#include "splits.hpp"

namespace tune_csv {

struct Data {
  /// Takes some `rows` of the table. `relations` are those of all its rows.
  Data(const fw::Table& table, const Rows& rows, const fw::Schema& schema, const Arguments& arguments,
       const fw::RowRelations& relations)
      : selection(rows, relations) {
    const fw::Table own = table.take_rows(rows);
    X = own.matrix(schema, fw::Missing::keep);
    y = own.vector(schema);
    if (!arguments.weights.empty()) weights = own.vector(arguments.weights);
  }

  [[nodiscard]] Eigen::VectorXd weights_or_ones() const {
    return weights.size() > 0 ? Eigen::VectorXd(weights) : Eigen::VectorXd::Ones(y.size());
  }

  template <class Estimator>
  [[nodiscard]] auto fit(const Estimator& estimator) const {
    return weights.size() > 0 ? estimator.fit(X, y, weights) : estimator.fit(X, y);
  }

  Eigen::MatrixXd X;  ///< A category is a column of codes, and a missing cell is NaN.
  Eigen::VectorXd y;
  fw::Numbers weights;  ///< Empty if the rows count alike.
  /// It tells a model that tunes itself which of these rows belong together.
  fw::RowSelection selection;
};

/// `last` behind the powers of the numeric columns, the levels of the categories and a scaler. There is always an
/// imputer, since a later file may have gaps where this one has none.
template <class Last>
auto make_pipeline(const fw::Schema& schema, int degree, const Last& last) {
  const fw::ColumnTransformer columns{
      fw::On{schema.numeric_columns(), fw::MeanImputer{}, fw::PolynomialFeatures{.degree = degree}},
      fw::On{schema.category_columns(), fw::OneHotEncoder{}}};
  return fw::Pipeline{columns, fw::StandardScaler{}, last};
}

template <class Last>
using Polynomial = fw::ModelOf<decltype(make_pipeline({}, 1, Last{}))>;

using Model = std::variant<Polynomial<fw::OLS>, Polynomial<fw::LogisticRegression>, fw::ModelOf<fw::AdditiveModel>,
                           fw::ModelOf<fw::AdditiveClassifier>>;

template <class M>
concept Classifier = requires(const M& model) { model.classes(); };

template <class M>
concept Additive = requires(const M& model) { model.terms(); };

}  // namespace tune_csv
