#include <foldwise/core/geomspace.hpp>
#include <foldwise/detail/base/messages.hpp>
#include <foldwise/detail/base/numbers.hpp>

namespace foldwise {

FOLDWISE_ENTRY Eigen::VectorXd geomspace(double first, double last, Index count) {
  constexpr Index most = 10'000'000;
  if (!(first > 0 && last > 0 && detail::is_finite(first) && detail::is_finite(last))) {
    detail::reject("geomspace", "first is ", first, " and last is ", last, "; both must be positive and finite");
  }
  if (count < 1 || count > most) detail::reject("geomspace", "count is ", count, "; it must be from 1 to ", most);
  Eigen::VectorXd values(count);
  const double start = std::log10(first);
  const double span = std::log10(last) - start;
  for (Index i = 1; i < count - 1; ++i) {
    values[i] = std::pow(10.0, start + span * detail::to_double(i) / detail::to_double(count - 1));
  }
  values[count - 1] = last;
  values[0] = first;
  return values;
}

}  // namespace foldwise
