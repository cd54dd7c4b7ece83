#include <foldwise/core/row_selection.hpp>
#include <foldwise/detail/base/messages.hpp>
#include <numeric>

namespace foldwise {

FOLDWISE_ENTRY RowSelection RowSelection::then(const RowSelection& inner) const {
  if (empty()) return inner;
  for (const Index position : inner) {
    if (position < 0 || position >= std::ssize(*this))
      detail::reject("for_rows", "there is no row ", position, " among the ", size(), " that are selected");
  }
  RowSelection result(detail::select(*this, inner));
  result.originals_ = detail::select(originals_, inner);
  result.relations_ = inner.relations_.empty() ? relations_.for_rows(inner) : inner.relations_;
  return result;
}

FOLDWISE_ENTRY RowSelection RowSelection::renumbered() const {
  RowSelection result = *this;
  std::iota(result.begin(), result.end(), Index{0});
  return result;
}

FOLDWISE_ENTRY RowSelection RowSelection::with_groups_as_copies(Index least_groups) const {
  std::vector<Index> labels = relations_.groups;
  detail::sort_distinct(labels);
  RowSelection result = *this;
  for (std::size_t i = 0; std::ssize(labels) >= least_groups && i < relations_.groups.size(); ++i)
    result.originals_[i] = detail::place_in(labels, relations_.groups[i]);
  return result;
}

}  // namespace foldwise
