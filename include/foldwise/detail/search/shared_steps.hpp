#pragma once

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
                        const Targets& train_y, const VectorXd* weights, const MatrixXd& test_x, Index fold,
                        Recorder& recorder) {
  const std::string_view caller = recorder.data().caller;
  if constexpr (Chain<Steps>::is_linear) {
    const auto train_source = source_of(train_x);
    const auto test_source = source_of(test_x);
    const Dataset train = checked_dataset(caller, train_source, train_y, {weights, recorder.data().memory_limit});
    for (const CandidatePath& family : families_of(caller, candidates, numbers, train_x.cols())) {
      TrainingSet set(family.expand(train));
      family.solve_fold(
          set, fold, std::bind_front(&Recorder::fail, &recorder), [&](IndexSpan solved, const LinearFits& fits) {
            for (Recorder* each : recorder.all()) {
              if (!each->takes(fold)) continue;
              const Dataset scored =
                  family.expand({.caller = caller, .x = each->side() == Side::test ? &test_source : &train_source});
              record_predictions(solved, fits, consecutive(std::ssize(solved)), scored, consecutive(scored.rows()),
                                 fold, *each);
            }
          });
    }
  } else {
    const auto same_head = [&](Index a, Index b) {
      return std::get<0>(at(candidates, a)) == std::get<0>(at(candidates, b));
    };
    for (const Indices& group : group_equal(std::ssize(candidates), same_head)) {
      std::vector<decltype(tail_of(candidates.front()))> tails;
      Indices tail_numbers;
      for (const Index position : group) {
        tails.push_back(tail_of(at(candidates, position)));
        tail_numbers.push_back(at(numbers, position));
      }
      try {
        const auto head =
            fit_transformer(caller, std::get<0>(at(candidates, group.front())), train_x, train_y, weights);
        check_transform_fits(caller, head, train_x.rows() + test_x.rows(), recorder.data().memory_limit);
        const MatrixXd train_z = head.transform(train_x).template cast<double>();
        const MatrixXd test_z = head.transform(test_x).template cast<double>();
        check_result(caller, "transform", test_z, test_x.rows(), train_z.cols());
        score_shared_steps(tails, tail_numbers, train_z, train_y, weights, test_z, fold, recorder);
      } catch (const ConvergenceError& error) {
        for (const Index number : tail_numbers) recorder.fail(number, {fold, error.what(), true});
      }
    }
  }
}

}  // namespace foldwise::detail
