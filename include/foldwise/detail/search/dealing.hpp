#pragma once

#include <foldwise/selection/partition.hpp>

namespace foldwise::detail {

/// A fraction of the rows, rounded up.
Index share_of_rows(std::string_view caller, std::string_view name, double fraction, Index rows);

/// The training rows, and then one set of rows for each of the `held_out` sizes. All ascend. Unshuffled, they are
/// consecutive.
std::vector<Indices> deal_rows(std::string_view caller, Index rows, std::initializer_list<Index> held_out, bool shuffle,
                               std::uint64_t seed);

void check_folds(std::string_view caller, Index folds, Index rows);
Partition deal_folds(Index rows, Index folds, bool shuffle, std::uint64_t seed);

/// `count` is in floating point, which cannot wrap round.
Index checked_split_count(std::string_view caller, double count);

/// The rows of each class, in ascending order of label.
std::vector<Indices> rows_by_class(std::string_view caller, const VectorXd& y);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/search/dealing.ipp>
#endif
