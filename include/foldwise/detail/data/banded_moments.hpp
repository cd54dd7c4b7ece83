#pragma once

#include <foldwise/detail/data/dataset.hpp>

namespace foldwise::detail {

/// The moments of all the columns for each group of weighted rows, from the dense features and the non-zeros of the
/// others. The bits do not depend on the threads.
std::vector<MomentSummary> banded_moments(const Dataset& data, std::span<const IndexSpan> groups);

/// [A 1]' diag(weights) [A 1], where A has the `features` of the `rows` in a centring. Copies of a row must have equal
/// weights.
MatrixXd banded_gram(const Dataset& data, IndexSpan rows, const VectorXd& weights, const Centring& centring,
                     IndexSpan features);

/// The means and sums of squares of the features in bands. The others are left as zeros.
SquareSummary banded_squares(const Dataset& data, IndexSpan rows);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/data/banded_moments.ipp>
#endif
