#pragma once

#include <cstdint>

namespace foldwise {

/// How `Lasso` and `ElasticNet` reach their minimum. Both ways are checked against the same duality gap.
enum class LassoSolver : std::uint8_t {
  automatic,           ///< An exact active-set method, and coordinate descent where too many features are in play.
  coordinate_descent,  ///< Cyclic coordinate descent throughout.
};

/// The norm of a ball.
enum class Norm : std::uint8_t { l1, l2 };

}  // namespace foldwise
