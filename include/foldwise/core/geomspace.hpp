#pragma once

#include <foldwise/core/types.hpp>

namespace foldwise {

/// `count` positive values with a constant ratio, from exactly `first` to exactly `last`.
Eigen::VectorXd geomspace(double first, double last, Index count);

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/base/geomspace.ipp>
#endif
