#pragma once

#include <foldwise/detail/data/fit_operations.hpp>
#include <foldwise/detail/fitting/chain.hpp>
#include <foldwise/detail/search/candidate_path.hpp>
#include <foldwise/detail/search/refits.hpp>

namespace foldwise::detail {

template <class Steps>
inline constexpr bool shares_steps = false;

/// Steps that are not a linear chain but end in one, and can all be compared: on each fold, candidates share the fits
/// of their common leading transformers, and then one path.
template <class... Parts>
inline constexpr bool shares_steps<std::tuple<Parts...>> =
    (Shareable<Parts> && ...) && MomentEstimator<LastOf<std::tuple<Parts...>>>;

/// Scores the candidates, whose numbers are `numbers`, on one fold: a leading step at a time, until a linear chain is
/// left.
template <class Steps, class Targets>
void score_shared_steps(const std::vector<Steps>& candidates, IndexSpan numbers, const MatrixXd& train_x,
                        const Targets& train_y, const MatrixXd& test_x, const FitContext& context, Index fold,
                        Scoreboard& board) {
  const std::string_view caller = board.data().caller;
  if constexpr (Chain<Steps>::is_linear) {
    const auto train = checked_inputs<std::tuple_element_t<0, Steps>>(caller, train_x, train_y, context);
    const SourcePtr test = source_of(test_x);
    for (const CandidatePath& path : paths_of(train.data, candidates, numbers)) {
      FitRows rows(train.data);
      const MapPtr map = path.features ? path.features->fit({train.data, rows}).map : nullptr;
      TrainingSet set(train.data.expanded(map.get()));
      const auto scores = [&](const LinearFits& fits, Side side) {
        const Source* x = side == Side::test ? test.get() : train.data.x;
        return evaluate(fits, {.caller = caller, .x = x, .feature_map = map.get()}, consecutive(x->rows()));
      };
      solve_and_score(path, set, fold, nullptr, board, scores,
                      [](const LinearFits&, Side) { return std::vector<SquaredErrors>(); });
    }
  } else {
    const auto same_head = [&](Index a, Index b) {
      return std::get<0>(at(candidates, a)) == std::get<0>(at(candidates, b));
    };
    for (const Indices& group : group_equal(std::ssize(candidates), same_head)) {
      std::vector<decltype(tail_of(candidates.front()))> tails;
      tails.reserve(group.size());
      for (const Index position : group) tails.push_back(tail_of(at(candidates, position)));
      const Indices tail_numbers = select(numbers, group);
      board.attempt(fold, tail_numbers, [&] {
        const auto head =
            fit_transformer(caller, std::get<0>(at(candidates, group.front())), train_x, train_y, context.weights);
        check_transform_memory(caller, head, train_x.rows() + test_x.rows(), context.memory_limit);
        const MatrixXd train_z = head.transform(train_x).template cast<double>();
        const MatrixXd test_z = head.transform(test_x).template cast<double>();
        check_result(caller, "transform", test_z, test_x.rows(), train_z.cols());
        score_shared_steps(tails, tail_numbers, train_z, train_y, test_z, context, fold, board);
      });
    }
  }
}

}  // namespace foldwise::detail
