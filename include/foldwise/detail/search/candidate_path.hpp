#pragma once

#include <foldwise/detail/fitting/chain.hpp>
#include <foldwise/detail/search/scoreboard.hpp>

namespace foldwise::detail {

/// How to fit the feature steps of a linear chain. Paths whose feature steps are equal share one, and so their fits.
struct FeatureFitter {
  std::function<FittedFeatures(const StepData&)> fit;
  bool is_fixed;          ///< Whether the result depends on nothing but the number of columns.
  bool has_opaque_steps;  ///< If so, no fit is made that is not needed, since a user's code would see it.
};

/// Candidates that are the same linear chain but for their path parameter, with their type erased. A chain without such
/// a parameter is a path of one candidate.
struct CandidatePath {
  Indices candidates;
  std::vector<double> values;                              ///< The candidates' parameters, in the order of the path.
  std::shared_ptr<const FeatureFitter> features;           ///< Null if the chain has no feature steps.
  std::function<AffineMap(const ColumnSummary&)> fit_map;  ///< Empty if the chain has no affine map.
  std::function<LinearFits(const TrainingSet&, std::span<const double>, const SolveOptions&)> solve;
  std::function<void(const LeaveOneOutRequest&)> leave_one_out;  ///< Empty if there is no formula.
  bool is_ridge = false;  ///< Its formula can also leave the row out of the means that fill gaps.
  bool iterates_over_rows = false;
  bool may_start_from_all_rows = false;

  /// Fits the affine map, and from then on sees `set` through it.
  void apply_map(TrainingSet& set) const {
    if (fit_map) set.set_map(fit_map(set.summary()));
  }
};

/// How many of a path's `count` values are solved at once, and the memory that this takes. With several targets, a
/// batch is held to a quarter of the limit.
std::pair<Index, double> batch_size_and_bytes(const Dataset& data, bool from_moments, Index count);

/// Solves a path on a fold's training rows, `set`, and scores its candidates. Every search of linear chains does so
/// here. The callbacks get fits of the features before the affine map. `scores(fits, side)` evaluates them on the rows
/// of that side, and `squares(fits, side)` gives their squared errors from summaries, or nothing.
void solve_and_score(const CandidatePath& path, TrainingSet& set, Index fold, const LinearFits* start,
                     Scoreboard& board, Callback<MatrixXd(const LinearFits&, Side)> scores,
                     Callback<std::vector<SquaredErrors>(const LinearFits&, Side)> squares);

/// Groups 0, ..., count - 1 by equality, in order of first appearance.
std::vector<Indices> group_equal(Index count, Callback<bool(Index, Index)> equal);

template <class Steps>
CandidatePath path_without_candidates(const Steps& steps) {
  using Last = LastOf<Steps>;
  CandidatePath path;
  path.iterates_over_rows = IteratesOverRows<Last>;
  if constexpr (IteratesOverRows<Last>) path.may_start_from_all_rows = last_of(steps).has_one_minimum();
  path.is_ridge = requires(const Last& last) { last.ridge_alpha(); };
  if constexpr (Chain<Steps>::expands) {
    path.features = std::make_shared<FeatureFitter>(
        FeatureFitter{[steps](const StepData& data) { return fit_features(steps, data); },
                      Chain<Steps>::has_fixed_features, Chain<Steps>::has_opaque_steps});
  }
  if constexpr (Chain<Steps>::maps) {
    path.fit_map = [step = std::get<Chain<Steps>::map_index>(steps)](const ColumnSummary& columns) -> AffineMap {
      return step.fit_columns(columns).affine_map();
    };
  }
  path.solve = [last = last_of(steps)](const TrainingSet& set, std::span<const double> values,
                                       const SolveOptions& options) { return solve_at(last, set, values, options); };
  if constexpr (LeaveOneOutEstimator<Last> && (!Chain<Steps>::maps || RefitsMap<Last>))
    path.leave_one_out = [last = last_of(steps)](const LeaveOneOutRequest& request) { last.leave_one_out(request); };
  return path;
}

/// Sorts linear chains, whose numbers as candidates are `numbers`, into paths.
template <class Steps>
std::vector<CandidatePath> paths_of(const Dataset& data, std::vector<Steps> chains, IndexSpan numbers) {
  if (data.weights != nullptr && !FitsWithWeights<LastOf<Steps>>) reject_weights(data.caller);
  constexpr bool has_path = PathEstimator<LastOf<Steps>>;
  VectorXd values = filled(std::ssize(chains), 0);
  PathOrder order = PathOrder::descending;
  if constexpr (has_path) {
    constexpr auto parameter = path_parameter_of<LastOf<Steps>>();
    order = parameter.order;
    for (Index i = 0; i < values.size(); ++i) {
      values[i] = static_cast<double>(std::exchange(last_of(at(chains, i)).*parameter.member, {}));
      check_non_negative(data.caller, parameter.name, values[i]);
    }
  }
  std::vector<CandidatePath> paths;
  Indices first_chains;
  for (const Indices& group :
       group_equal(values.size(), [&](Index a, Index b) { return has_path && at(chains, a) == at(chains, b); })) {
    CandidatePath& path = paths.emplace_back(path_without_candidates(at(chains, group.front())));
    first_chains.push_back(group.front());
    const Indices ordered = select(group, in_path_order(select(values, group), order));
    path.candidates = select(numbers, ordered);
    for (const Index position : ordered) path.values.push_back(values[position]);
  }
  if constexpr (!Chain<Steps>::has_fixed_features) {
    const auto features_of = [&](Index path) {
      return some_of<0, Chain<Steps>::map_index>(at(chains, at(first_chains, path)));
    };
    for (const Indices& alike :
         group_equal(std::ssize(paths), [&](Index a, Index b) { return features_of(a) == features_of(b); })) {
      for (const Index path : alike) at(paths, path).features = at(paths, alike.front()).features;
    }
  }
  return paths;
}

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/search/candidate_path.ipp>
#endif
