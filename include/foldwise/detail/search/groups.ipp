#include <foldwise/selection/groups.hpp>

namespace foldwise {

FOLDWISE_ENTRY Groups::Groups(const std::vector<Index>& labels) { assign(labels); }

FOLDWISE_ENTRY std::vector<Index> Groups::ranks(std::string_view caller, Index rows) const {
  if (std::ssize(ranks_) != rows)
    detail::reject(caller, "there are ", ranks_.size(), " labels for ", rows, " rows; give one per row");
  return ranks_;
}

FOLDWISE_ENTRY Groups Groups::for_rows(const std::vector<Index>& rows) const {
  std::vector<Index> labels;
  for (const Index row : rows) {
    if (row < 0 || row >= std::ssize(ranks_))
      detail::reject("Groups", "there are ", ranks_.size(), " labels, and so none for row ", row, "; give one per row");
    labels.push_back(detail::at(ranks_, row) - negatives_);
  }
  return labels;
}

}  // namespace foldwise
