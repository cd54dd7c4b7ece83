#include <foldwise/selection/any_estimator.hpp>

namespace foldwise {

FOLDWISE_ENTRY std::vector<detail::CandidatePath> AnyEstimator::linear_paths(
    const detail::Dataset& data, const std::vector<AnyEstimator>& candidates, bool for_probabilities) {
  using namespace detail;
  const auto held = [&](Index c) -> const Interface& { return *at(candidates, c).held_; };
  std::vector<CandidatePath> paths;
  for (const Indices& numbers :
       group_equal(std::ssize(candidates), [&](Index a, Index b) { return held(a).type() == held(b).type(); })) {
    for (CandidatePath& path : held(numbers.front()).paths(data, candidates, numbers, for_probabilities))
      paths.push_back(std::move(path));
  }
  return paths;
}

}  // namespace foldwise
