#pragma once

#include <foldwise/core/solver_choices.hpp>
#include <foldwise/detail/base/checks.hpp>
#include <optional>

namespace foldwise::detail {

inline void check_learning_rate(std::string_view caller, double rate) {
  if (!(rate > 0 && rate < infinity)) reject(caller, "learning_rate is ", rate, "; it must be finite and positive");
}

struct DescentSettings {
  /// The loss history then takes 800 MB.
  static constexpr Index most_iterations = 100'000'000;

  std::optional<double> learning_rate;
  double radius = infinity;  ///< It is infinite if there is no ball.
  Norm norm = Norm::l2;
  double tolerance = 0;
  Index max_iterations = 0;

  void check(std::string_view caller) const {
    if (learning_rate) check_learning_rate(caller, *learning_rate);
    check_radius(caller, radius);
    check_non_negative(caller, "tolerance", tolerance);
    if (max_iterations < 1 || max_iterations > most_iterations)
      reject(caller, "max_iterations is ", max_iterations, "; it must be from 1 to ", most_iterations);
  }
};

}  // namespace foldwise::detail
