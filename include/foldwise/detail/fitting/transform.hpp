#pragma once

#include <foldwise/detail/data/dataset.hpp>

namespace foldwise::detail {

/// All the features of `data`, after `adjust(column, values, count)` has had each run of values.
MatrixXd transformed_features(const Dataset& data, Callback<void(Index, double*, Index)> adjust);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/fitting/transform.ipp>
#endif
