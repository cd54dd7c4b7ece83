#pragma once

#include <foldwise/diagnostics/ols_summary.hpp>
#include <foldwise/io/table.hpp>
#include <foldwise/preprocessing/column_transformer.hpp>
#include <foldwise/preprocessing/one_hot_encoder.hpp>
#include <foldwise/preprocessing/pipeline.hpp>

namespace foldwise {

namespace detail {

/// Whether an estimator has an intercept and no penalty, so that the levels of a category are not all identified.
template <class E>
bool needs_reference_levels([[maybe_unused]] const E& estimator) {
  if constexpr (requires { estimator.fit_intercept&& estimator.alpha == 0; }) {
    return estimator.fit_intercept && estimator.alpha == 0;
  } else if constexpr (std::same_as<E, OLS>) {
    return estimator.fit_intercept;
  } else {
    return false;
  }
}

}  // namespace detail

/// A pipeline for the X of a coded schema: `estimator` gets the numeric columns, and then the levels of the categories.
/// If it has no penalty, the first level of each category is the reference, and gets no column.
template <Estimator E>
[[nodiscard]] auto on_schema(const Schema& schema, E estimator) {
  const auto& steps = detail::steps_of(estimator);
  const OneHotEncoder encoder{.drop_first = detail::needs_reference_levels(detail::last_of(steps))};
  return Pipeline{ColumnTransformer{On<>{schema.numeric_columns()}, On{schema.category_columns(), encoder}},
                  std::move(estimator)};
}

/// Reports on least squares for a table, with each level against the first of its category. Intervals for new rows
/// take the matrix of `schema.coded()`.
template <std::same_as<Table> T>
[[nodiscard]] OlsSummary ols_summary(const T& table, const Schema& schema, const SummaryOptions& options = {}) {
  const Schema coded = schema.coded();
  return detail::summarise_ols(on_schema(coded, OLS{.fit_intercept = options.fit_intercept}), table.matrix(coded),
                               table.vector(coded), options, coded.features);
}

}  // namespace foldwise
