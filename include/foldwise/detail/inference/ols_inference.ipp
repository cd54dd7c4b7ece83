#include <foldwise/detail/inference/design_geometry.hpp>
#include <foldwise/detail/inference/ols_inference.hpp>
#include <foldwise/detail/solvers/ridge/refinement.hpp>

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

FOLDWISE_ENTRY OlsInference infer(const OLS& estimator, const TrainingSet& set) {
  const LinearFits fits = estimator.solve(set);
  const CentredProblem problem(set, estimator.fit_intercept);
  const auto geometry = std::make_shared<const DesignGeometry>(problem);
  OlsInference result{.model = {fits, problem.features()},
                      .geometry = geometry,
                      .rank = geometry->rank(),
                      .leverages = geometry->leverages(problem),
                      .lengths = problem.norms(),
                      .has_intercept = estimator.fit_intercept,
                      .rows = problem.rows(),
                      .rss = precise_rss(problem, before_map(fits, set.map()))};
  for (const Index row : set.row_indices()) result.log_weights += std::log(set.data().weight(row));
  return result;
}

}  // namespace foldwise::detail
