#include <foldwise/core/geomspace.hpp>
#include <foldwise/detail/data/fit_operations.hpp>
#include <foldwise/detail/fitting/paths.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY Indices checked_order(const TrainingSet& set, const VectorXd& alphas, PathOrder order) {
  if (alphas.size() == 0) reject(set.data().caller, "alphas is empty; it needs at least one value");
  check_non_negative(set.data().caller, "alphas", as_span(alphas));
  check_memory(set.data().caller, "the coefficients", bytes_of(set.features(), alphas.size()), set.data().memory_limit);
  return in_path_order(alphas, order);
}

FOLDWISE_ENTRY LinearFits solve_in_order(const TrainingSet& set, const VectorXd& alphas, PathOrder path_order,
                                         Callback<LinearFits(std::span<const double>)> solve_path) {
  const Indices order = checked_order(set, alphas, path_order);
  LinearFits fits = select_fits(checked_fits(solve_path(as_span(select(alphas, order))), set, alphas.size()),
                                places_of(order), alphas.size());
  return with_every_feature(std::move(fits), set.features());
}

FOLDWISE_ENTRY VectorXd alphas_across(Index count, std::optional<double> min_ratio, Callback<AlphaRange()> find_range) {
  check_at_least("alpha_grid", "count", count, 1);
  if (min_ratio) check_fraction("alpha_grid", "min_ratio", *min_ratio);
  const AlphaRange range = find_range();
  return geomspace(range.largest, min_ratio ? range.largest * *min_ratio : range.least, count);
}

}  // namespace foldwise::detail
