// Notices columns that give the target away, as a total's parts or a class's code do.
#pragma once

#include <map>

#include "model.hpp"

namespace tune_csv {

/// Whether each of the values, which come four times on average, always has the same target.
inline bool determines(const Eigen::VectorXd& values, const Eigen::VectorXd& y) {
  std::map<double, double> target_of;
  for (Index i = 0; i < y.size(); ++i) {
    if (std::isnan(values[i]) || target_of.emplace(values[i], y[i]).first->second != y[i]) return false;
    if (4 * std::ssize(target_of) > y.size()) return false;
  }
  return true;
}

/// The numeric columns of which the target is an exact linear function, or none.
inline Strings exact_terms(const Data& data, const fw::Schema& schema) {
  const std::vector<Index> numeric = schema.numeric_columns();
  if (numeric.empty() || data.y.size() < 2 * std::ssize(numeric) + 2) return {};
  const Eigen::MatrixXd X = data.X(Eigen::indexing::all, numeric);
  const auto model = fw::Pipeline{fw::MeanImputer{}, fw::StandardScaler{}, fw::OLS{}}.fit(X, data.y);
  const double rounding = 1e-7 * (data.y.maxCoeff() - data.y.minCoeff());
  if ((model.predict(X) - data.y).cwiseAbs().maxCoeff() > rounding) return {};
  Strings names;
  for (Index k = 0; const Index j : numeric) {
    if (std::abs(model.final_step().coefficients()[k++]) > rounding)
      names.push_back(schema.features[static_cast<std::size_t>(j)].name);
  }
  return names;
}

inline void note_leaks(const Data& data, const fw::Schema& schema, std::ostream& notes) {
  constexpr std::size_t few = 5;
  Strings names = exact_terms(data, schema);
  for (Index j = 0; j < data.X.cols() && names.empty(); ++j) {
    if (determines(data.X.col(j), data.y)) names = {schema.features[static_cast<std::size_t>(j)].name};
  }
  if (names.empty() || names.size() > few) return;
  std::string list = names.front();
  for (std::size_t k = 1; k < names.size(); ++k) list += ", " + names[k];
  print_line(notes, schema.target.name, " follows exactly from ", list, "; --ignore what is not known in advance.");
}

}  // namespace tune_csv
