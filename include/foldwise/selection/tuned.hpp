#pragma once

#include <foldwise/detail/search/nested_splitter.hpp>
#include <foldwise/selection/grid_search.hpp>

namespace foldwise {

/// A fitted `Tuned`: it predicts with the winner of its search.
template <class Search>
class TunedModel {
 public:
  using Model = std::remove_cvref_t<decltype(std::declval<const Search&>().best_model())>;
  static constexpr bool accepts_missing = detail::AcceptsMissing<Model>;

  explicit TunedModel(Search search) : search_(std::move(search)) {}

  [[nodiscard]] const Search& search() const& { return search_; }
  [[nodiscard]] Search search() const&& { return search_; }
  [[nodiscard]] const Model& best_model() const& { return search_.best_model(); }
  [[nodiscard]] Model best_model() const&& { return search_.best_model(); }

  template <FeatureData X>
  [[nodiscard]] auto predict(const X& x) const {
    return best_model().predict(suited(x)).eval();
  }

  template <FeatureData X>
    requires detail::GivesProbabilities<Model>
  [[nodiscard]] auto predict_proba(const X& x) const {
    return best_model().predict_proba(suited(x)).eval();
  }

  [[nodiscard]] auto classes() const
    requires requires(const Model& model) { model.classes(); }
  {
    return best_model().classes();
  }

 private:
  template <class X>
  static decltype(auto) suited(const X& x) {
    if constexpr (OptsIn<Model>) {
      return x;
    } else {
      return detail::as_features(x);
    }
  }

  Search search_;
};

namespace detail {

/// Candidates are a range, or a function of the training rows that gives one.
template <class Candidates, class X, class Y>
decltype(auto) candidates_for(const Candidates& candidates, const X& x, const Y& y, const Numbers& weights) {
  if constexpr (std::ranges::sized_range<Candidates>) {
    return candidates;
  } else if constexpr (std::invocable<const Candidates&, const FeaturesOf<X>&, const TargetsOf<Y>&, const Numbers&>) {
    return candidates(as_features(x), as_targets(y), weights);
  } else {
    static_assert(
        std::invocable<const Candidates&, const FeaturesOf<X>&, const TargetsOf<Y>&>,
        "foldwise: the candidates need to be a sized range of estimators, or a function of (X, y) that gives one");
    if (weights.size() > 0)
      reject("Tuned::fit", "weights were given, but the candidates cannot be called as candidates(X, y, weights)");
    return candidates(as_features(x), as_targets(y));
  }
}

template <class Candidates>
using CandidateOf =
    std::ranges::range_value_t<decltype(candidates_for(std::declval<const Candidates&>(), MatrixXd(), VectorXd(), {}))>;

}  // namespace detail

/// A search as an estimator: `fit` runs `grid_search` on the rows that it is given. Cross-validating it is therefore
/// nested cross-validation, whose score, unlike a search's best, is not flattered by the choice.
template <class Candidates, Splitter S = InheritedFolds, class M = detail::DefaultCriterion>
struct Tuned {
  /// A `Grid` or any sized range of estimators; or a function of (X, y) or (X, y, weights) that gives one.
  Candidates candidates;
  S splitter = {};
  M metric = {};
  Selection selection = Selection::best;
  std::uint64_t memory_limit = default_memory_limit;
  /// Set by `for_rows`: the rows that it is fitted on, within a cross-validation or a bootstrap.
  RowSelection rows = {};

  using Candidate = detail::CandidateOf<Candidates>;
  using fast_paths_of = Tuned;
  static constexpr bool samples_rows = true;
  static constexpr bool accepts_sparse = detail::AcceptsSparse<Candidate>;
  static constexpr bool accepts_missing = detail::AcceptsMissing<Candidate>;
  static constexpr bool accepts_multiple_targets = detail::AcceptsTargets<Candidate, Eigen::MatrixXd>;

  template <FeatureData X, DenseData Y>
  [[nodiscard]] auto fit(const X& x, const Y& y, const Numbers& weights = {}) const {
    return fit_in({detail::optional_weights(weights), memory_limit}, x, y);
  }

  template <FeatureData X, DenseData Y>
  [[nodiscard]] auto fit_in(const detail::FitContext& context, const X& x, const Y& y) const {
    using namespace detail;
    constexpr const char* caller = "Tuned::fit";
    if constexpr (check_types<Candidate, X, Y, S, M>()) {
      const SearchRequest request{
          caller, {context.weights, std::min(memory_limit, context.memory_limit), context.meter}, selection};
      const NestedSplitter<S> nested{splitter, rows};
      if constexpr (MakesLadder<Candidates>) {
        const Candidates own = rows.empty() ? candidates : detail::for_rows(candidates, rows);
        return TunedModel(search_extending_alphas(request, own, x, y, nested, metric));
      } else {
        const auto& range =
            candidates_for(candidates, x, y, context.weights != nullptr ? Numbers(*context.weights) : Numbers());
        // Those that a function makes are already of the training rows.
        std::vector<Candidate> list =
            cut_to_rows(listed(caller, range), std::ranges::sized_range<Candidates> ? rows : rows.renumbered());
        return TunedModel(search_among(request, range, std::move(list), x, y, nested, metric));
      }
    }
  }

  [[nodiscard]] Tuned for_rows(const RowSelection& chosen) const {
    return {candidates, splitter, metric, selection, memory_limit, rows.then(chosen)};
  }

  [[nodiscard]] bool predicts_labels() const
    requires detail::TellsItsKind<Candidate>
  {
    if constexpr (std::ranges::sized_range<Candidates>) {
      return std::ranges::any_of(candidates, [](const Candidate& candidate) { return candidate.predicts_labels(); });
    } else {
      detail::reject("Tuned",
                     "whether the candidates predict labels is not known until they are made, so name the metric");
    }
  }

  [[nodiscard]] bool gives_probabilities() const
    requires detail::TellsItsKind<Candidate> && std::ranges::sized_range<Candidates>
  {
    return std::ranges::all_of(candidates,
                               [](const Candidate& candidate) { return detail::gives_probabilities(candidate); });
  }
};

}  // namespace foldwise
