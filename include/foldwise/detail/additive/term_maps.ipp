#include <foldwise/detail/additive/term_maps.hpp>
#include <foldwise/detail/base/messages.hpp>
#include <foldwise/detail/base/parallel_for.hpp>
#include <foldwise/detail/base/random.hpp>
#include <foldwise/detail/features/combine_maps.hpp>
#include <foldwise/detail/features/quantiles.hpp>
#include <foldwise/preprocessing/mean_imputer.hpp>
#include <foldwise/preprocessing/one_hot_encoder.hpp>
#include <foldwise/preprocessing/spline_features.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY MapPtr term_map(const AdditiveTerm& term) {
  using enum AdditiveTerm::Shape;
  if (term.shape == category) return OneHotEncoding({{term.knots, term.has_other}}).feature_map();
  if (term.knots.size() < 2) reject("AdditiveModel", "a numeric term needs two knots, but has ", term.knots.size());
  const double range = term.knots.back() - term.knots.front();
  MapPtr curve = term.shape == smooth ? SplineBasis({term.knots}, 3).feature_map()
                                      : affine_columns(1, {filled(1, term.fill), filled(1, range > 0 ? 1 / range : 0)});
  if (term.has_other) curve = stack(2, {{{0}, curve}, {{1}, identity_map(1)}});
  return compose(Imputation(filled(1, term.fill), Indices(term.has_other ? 1 : 0, 0)).feature_map(), curve);
}

inline MapPtr stack_terms(const std::vector<AdditiveTerm>& terms) {
  std::vector<StackPart> parts(terms.size());
  for (Index j = 0; j < std::ssize(terms); ++j) at(parts, j) = {{j}, term_map(at(terms, j))};
  return stack(std::ssize(terms), std::move(parts));
}

FOLDWISE_ENTRY TermFeatures::TermFeatures(const std::vector<AdditiveTerm>& terms)
    : MappedStep("AdditiveModel", stack_terms(terms)) {}

/// `count` quantiles, from the least value to the greatest, of values that ascend.
inline std::vector<double> even_quantiles(const std::vector<double>& ascending, Index count) {
  std::vector<double> shares(to_size(count));
  for (Index k = 0; k < count; ++k) at(shares, k) = to_double(k) / to_double(count - 1);
  return interpolate_ranks(shares, to_double(std::ssize(ascending)),
                           [&](double rank) { return at(ascending, static_cast<Index>(rank)); });
}

/// The knots are quantiles of the values or, if many of those tie, of the distinct values.
inline void choose_numeric_term(VectorXd column, Index knots, AdditiveTerm& term) {
  constexpr Index most_sampled = 8192;
  constexpr Index least_for_a_curve = 5;
  double* end = std::remove_if(column.data(), column.data() + column.size(), [](double x) { return is_nan(x); });
  const Index count = end - column.data();
  term.has_other = count < column.size();
  std::vector<double> values{0};
  if (count > 0) {
    const auto [least, greatest] = std::minmax_element(column.data(), end);
    values = {*least, *greatest};
  }
  const Index sampled = std::min(count, most_sampled);
  Random random(0);
  for (Index k = 0; k < sampled; ++k) {
    // One value is drawn from each stretch, since a fixed stride could fall in step with a column that repeats.
    const Index first = count * k / sampled;
    values.push_back(column[first + random.below(count * (k + 1) / sampled - first)]);
  }
  std::sort(values.begin(), values.end());
  term.rug = even_quantiles(values, 101);
  term.knots = even_quantiles(values, knots);
  term.knots.erase(std::unique(term.knots.begin(), term.knots.end()), term.knots.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
  term.fill = values[values.size() / 2];
  const bool is_smooth = std::ssize(values) >= least_for_a_curve;
  term.shape = is_smooth ? AdditiveTerm::Shape::smooth : AdditiveTerm::Shape::line;
  if (is_smooth && 4 * std::ssize(term.knots) >= 3 * knots) return;
  term.knots = even_quantiles(values, is_smooth ? std::min(knots, std::ssize(values)) : 2);
  if (is_smooth) term.knots.erase(std::unique(term.knots.begin(), term.knots.end()), term.knots.end());
}

/// Only the commonest levels get effects of their own, since tuning takes the cube of their number.
inline void choose_levels(const LevelCounts& seen, AdditiveTerm& term) {
  constexpr Index most_levels = 1000;
  term.has_other = std::ssize(seen.codes) > most_levels;
  Indices kept = descending_order(seen.counts);
  if (term.has_other) kept.resize(most_levels);
  sort_distinct(kept);
  for (const Index k : kept) term.knots.push_back(at(seen.codes, k));
}

FOLDWISE_ENTRY std::vector<AdditiveTerm> choose_terms(const StepData& data, std::vector<AdditiveTerm> terms,
                                                      Index knots) {
  const double work = to_double(data.width()) * 20 * to_double(std::ssize(data.rows()));
  parallel_for(data.width(), threads_for(data.width(), work), [&](Index j, Index /*worker*/) {
    const StepData column = data.only({&j, 1});
    if (at(terms, j).shape == AdditiveTerm::Shape::category)
      return choose_levels(column.levels().front(), at(terms, j));
    choose_numeric_term(column.matrix(Allowed::missing), knots, at(terms, j));
  });
  return terms;
}

}  // namespace foldwise::detail
