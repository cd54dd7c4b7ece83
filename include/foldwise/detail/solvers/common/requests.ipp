#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/solvers/common/requests.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY void ElasticNetSettings::check(const TrainingSet& set) const {
  const std::string_view caller = set.data().caller;
  const Index factors = std::ssize(penalty_factors);
  if (!(l1_ratio >= 0 && l1_ratio <= 1)) reject(caller, "l1_ratio is ", l1_ratio, "; it must be from 0 to 1");
  if (factors > 0 && factors != set.features())
    reject(caller, "penalty_factors has ", factors, " values for ", set.features(), " features; give one per feature");
  for (Index j = 0; j < factors; ++j) {
    const double factor = at(penalty_factors, j);
    if (!(factor >= 0)) reject(caller, "penalty_factors(", j, ") is ", factor, "; it must be 0 or more");
  }
  check_non_negative(caller, "tolerance", tolerance);
  check_at_least(caller, "max_iterations", max_iterations, 1);
}

}  // namespace foldwise::detail
