#pragma once

#include <foldwise/detail/data/fit_operations.hpp>
#include <foldwise/detail/fitting/chain.hpp>
#include <foldwise/detail/kernels/softmax.hpp>
#include <foldwise/detail/search/recorder.hpp>

namespace foldwise::detail {

/// Candidates that are the same linear chain but for alpha, with their type erased.
struct CandidatePath {
  Indices candidates;
  std::vector<double> alphas;  ///< One per candidate, descending.
  std::optional<Monomials> monomials;
  std::function<AffineMap(const ColumnSummary&)> fit_map;  ///< Empty if the chain has no map.
  std::function<LinearFits(const TrainingSet&, std::span<const double>)> solve;
  std::function<void(const LeaveOneOutRequest&)> leave_one_out;  ///< Empty if there is no formula.

  bool iterates_over_rows = false;
  bool takes_hint = false;

  [[nodiscard]] Dataset expand(const Dataset& data) const { return data.expanded(monomials ? &*monomials : nullptr); }

  /// What solving and scoring one alpha takes, in copies of its coefficients for every target.
  static double alpha_bytes(const Dataset& data, bool from_moments) {
    return 6 * bytes_of((from_moments ? data.columns() : data.features()) + 2, data.targets());
  }

  /// How many of so many alphas are solved at once. With several targets they take at most a quarter of the memory.
  static Index batch_size(const Dataset& data, bool from_moments, Index count) {
    if (data.targets() == 1) return count;
    const double fitting = static_cast<double>(data.memory_limit) / 4 / alpha_bytes(data, from_moments);
    return static_cast<Index>(std::clamp(fitting, 1.0, to_double(count)));
  }

  static double batch_bytes(const Dataset& data, bool from_moments, Index count) {
    return to_double(batch_size(data, from_moments, count)) * alpha_bytes(data, from_moments);
  }

  /// Fits the map, and from then on sees `set` through it.
  void apply_map(TrainingSet& set) const {
    if (fit_map) set.set_map(fit_map(set.summary()));
  }

  /// Calls `visit(candidates, fits)` with the solutions on a fold's training rows, as functions of the unmapped
  /// features. If the path does not converge, each alpha is tried by itself, so that only the guilty fail.
  void solve_fold(TrainingSet& set, Index fold, Callback<void(Index, const Failure&)> fail,
                  Callback<void(IndexSpan, const LinearFits&)> visit) const {
    set.mark_as_fold();
    apply_map(set);
    const auto attempt = [&](Index first, Index count) {
      LinearFits fits;
      try {
        fits = solve(set, std::span(alphas).subspan(to_size(first), to_size(count)));
      } catch (const ConvergenceError& error) {
        if (count == 1) fail(at(candidates, first), {fold, error.what(), true});
        return count == 1;
      }
      visit(slice(candidates, first, count), before_map(std::move(fits), set.map()));
      return true;
    };
    const Index batch = batch_size(set.data(), set.has_moments(), std::ssize(alphas));
    for (Index first = 0; first < std::ssize(alphas); first += batch) {
      const Index count = std::min(batch, std::ssize(alphas) - first);
      if (attempt(first, count)) continue;
      for (Index a = first; a < first + count; ++a) attempt(a, 1);
    }
  }
};

/// What the recorder wants from the scores of `count` candidates.
inline MatrixXd outputs_for(const Recorder& recorder, MatrixXd scores, Index count, const Classes& classes) {
  if (classes.size() == 0) return scores;
  const Index each = scores.cols() / count;
  MatrixXd outputs = zeros(scores.rows(), count * recorder.width());
  for (Index k = 0; k < count; ++k) {
    const ConstView own = view(scores).column_range(k * each, each);
    if (recorder.wants_probabilities()) {
      recorder.spread_probabilities(view(probabilities_of(own)), classes,
                                    view(outputs).column_range(k * recorder.width(), recorder.width()));
    } else {
      for (Index i = 0; i < own.rows; ++i) outputs(i, k) = label_of(own, i, classes);
    }
  }
  return outputs;
}

/// Predicts `rows` of `data` with the fits of those `candidates` that are at `positions`, and records that.
inline void record_predictions(IndexSpan candidates, const LinearFits& fits, IndexSpan positions, const Dataset& data,
                               IndexSpan rows, Index fold, Recorder& recorder) {
  const Index count = std::ssize(candidates);
  // A dozen candidates keep the product efficient, and more are taken while their predictions stay small.
  const double each = bytes_of(std::ssize(rows), fits.size() / count);
  const double affordable = static_cast<double>(recorder.data().memory_limit) / 16 / each;
  const auto at_once = static_cast<Index>(std::max(1.0, std::min(std::max(12.0, 0x1p25 / each), affordable)));
  for (Index first = 0; first < std::ssize(positions); first += at_once) {
    const IndexSpan chosen = slice(positions, first, at_once);
    Indices some;
    for (const Index position : chosen) some.push_back(at(candidates, position));
    MatrixXd scores = std::ssize(chosen) == count ? evaluate(fits, data, rows)
                                                  : evaluate(select_fits(fits, chosen, count), data, rows);
    recorder.record(some, fold, view(outputs_for(recorder, std::move(scores), std::ssize(some), fits.classes)));
  }
}

/// The positions of equal values, in order of first appearance.
inline std::vector<Indices> group_equal(Index count, Callback<bool(Index, Index)> equal) {
  std::vector<Indices> groups;
  for (Index i = 0; i < count; ++i) {
    const auto found =
        std::find_if(groups.rbegin(), groups.rend(), [&](const Indices& group) { return equal(group.front(), i); });
    (found != groups.rend() ? *found : groups.emplace_back()).push_back(i);
  }
  return groups;
}

template <class Steps>
CandidatePath family_of(const Steps& steps, Index inputs) {
  using Last = LastOf<Steps>;
  CandidatePath family;
  family.iterates_over_rows = IteratesOverRows<Last>;
  if constexpr (IteratesOverRows<Last>) family.takes_hint = last_of(steps).has_strictly_convex_penalty();
  if constexpr (Chain<Steps>::expands) family.monomials = std::get<0>(steps).fit_width(inputs).monomials();
  if constexpr (Chain<Steps>::maps) {
    family.fit_map = [step = std::get<Chain<Steps>::map_index>(steps)](const ColumnSummary& columns) -> AffineMap {
      return step.fit_columns(columns).affine_map();
    };
  }
  family.solve = [last = last_of(steps)](const TrainingSet& set, [[maybe_unused]] std::span<const double> alphas) {
    if constexpr (PathEstimator<Last>) {
      return last.solve_path(set, alphas);
    } else {
      return last.solve(set);
    }
  };
  if constexpr (LeaveOneOutEstimator<Last>) {
    family.leave_one_out = [last = last_of(steps)](const LeaveOneOutRequest& request) { last.leave_one_out(request); };
  }
  return family;
}

/// Sorts linear chains, whose numbers as candidates are `numbers`, into families.
template <class Steps>
std::vector<CandidatePath> families_of(std::string_view caller, std::vector<Steps> chains, IndexSpan numbers,
                                       Index inputs) {
  constexpr bool has_path = PathEstimator<LastOf<Steps>>;
  VectorXd alphas = filled(std::ssize(chains), 0);
  if constexpr (has_path) {
    for (Index i = 0; i < alphas.size(); ++i) {
      alphas[i] = std::exchange(last_of(at(chains, i)).alpha, 0.0);
      check_non_negative(caller, "alpha", alphas[i]);
    }
  }
  std::vector<CandidatePath> families;
  for (const Indices& group :
       group_equal(alphas.size(), [&](Index a, Index b) { return has_path && at(chains, a) == at(chains, b); })) {
    CandidatePath& family = families.emplace_back(family_of(at(chains, group.front()), inputs));
    for (const Index position : descending_order(as_span(select(alphas, group)))) {
      family.candidates.push_back(at(numbers, at(group, position)));
      family.alphas.push_back(alphas[at(group, position)]);
    }
  }
  return families;
}

}  // namespace foldwise::detail
