#pragma once

#include <foldwise/detail/inference/design_geometry.hpp>
#include <foldwise/linear/ols.hpp>

namespace foldwise::detail {

/// The weighted RSS of a least-squares fit. Residuals are taken in doubled precision, so that the rounding of the
/// coefficients enters only as its square.
inline double precise_rss(const CentredProblem& problem, const LinearFits& raw) {
  constexpr Index height = 256;
  const Dataset& data = problem.data();
  const IndexSpan rows = problem.set().row_indices();
  Precise intercept = precise(raw.levels[0]);
  for (Index i = 0; i < raw.centre.size(); ++i)
    intercept = intercept + Precise::product({-raw.centre[i]}, {raw.coefficients(i, 0)});
  Scratch scratch;
  SquareSummary residuals(1);
  for (Index first = 0; first < std::ssize(rows); first += height) {
    const IndexSpan some = slice(rows, first, height);
    const Index count = std::ssize(raw.features);
    const View block = scratch.block(std::ssize(some), count + 3);
    const View values = block.column_range(count + 1, 1);
    read_precise_residuals(
        data, some, raw.features, problem.features(),
        [&](Index i) { return i < count ? precise(raw.coefficients(i, 0)) : intercept; }, block);
    add_scaled(values.data, 1, block.column(count + 2), block.rows);
    residuals.add_rows(values, data.weights_of(some).data(), problem.roots().data() + first);
  }
  // With an intercept the exact residuals have mean 0.
  return residuals.scatter.values[0] +
         (problem.fit_intercept() ? 0 : problem.weight() * square(residuals.centre.mean(0)));
}

/// A least-squares fit, with the sums that its statistics are made of.
struct OlsInference {
  OlsInference(const OLS& estimator, const TrainingSet& set)
      : OlsInference(set, estimator.fit_intercept, estimator.solve(set)) {}

  [[nodiscard]] Index parameters() const { return geometry.rank() + (has_intercept ? 1 : 0); }
  [[nodiscard]] Index freedom() const { return rows - parameters(); }
  [[nodiscard]] double noise_variance() const { return freedom() > 0 ? rss / to_double(freedom()) : not_a_number; }

  LinearModel model;
  DesignGeometry geometry;
  VectorXd leverages;
  VectorXd lengths;  ///< Of the features and, last, the target; centred if there is an intercept.
  bool has_intercept;
  Index rows;  ///< With positive weight.
  double rss;
  double log_weights = 0;

 private:
  OlsInference(const TrainingSet& set, bool fit_intercept, const LinearFits& fits)
      : OlsInference(CentredProblem(set, fit_intercept), fits) {}

  OlsInference(const CentredProblem& problem, const LinearFits& fits)
      : model(fits, problem.features()),
        geometry(problem),
        leverages(geometry.leverages(problem)),
        lengths(problem.norms()),
        has_intercept(problem.fit_intercept()),
        rows(problem.rows()),
        rss(precise_rss(problem, before_map(fits, problem.set().map()))) {
    for (const Index row : problem.set().row_indices()) log_weights += std::log(problem.data().weight(row));
  }
};

}  // namespace foldwise::detail
