#include <foldwise/diagnostics/subset_result.hpp>

namespace foldwise {

FOLDWISE_ENTRY ScoredSubset SubsetScores::best_of_size(Index size) const {
  for (const ScoredSubset& subset : subsets_) {
    if (std::ssize(subset.features) == size) return subset;
  }
  detail::reject("SubsetScores::best_of_size", "no subset of size ", size, " has a score");
}

FOLDWISE_ENTRY std::string SubsetScores::list(const std::vector<Index>& features) const {
  std::string result;
  for (const Index j : features) {
    result += result.empty() ? "" : " ";
    result += names_.empty() ? detail::join({"x", j}) : detail::at(names_, j);
  }
  return features.empty() ? "(none)" : result;
}

FOLDWISE_ENTRY std::string SubsetScores::label(Index k) const {
  constexpr std::size_t longest = 8;
  const std::vector<Index>& features = detail::at(subsets_, k).features;
  if (k == 0 || features.size() <= longest) return list(features);
  const std::vector<Index>& above = detail::at(subsets_, k - 1).features;
  std::vector<Index> added = features;
  detail::erase_where(added, [&](Index j) { return detail::is_in(above, j); });
  return added.size() + above.size() == features.size() ? "+ " + list(added) : list(features);
}

FOLDWISE_ENTRY std::string SubsetScores::text() const {
  const bool has_errors = !detail::is_nan(subsets_.front().standard_error);
  std::vector<detail::TextRow> rows{{"features", "size", metric_name_}};
  if (has_errors) rows[0].emplace_back("standard error");
  for (Index k = 0; k < std::ssize(subsets_); ++k) {
    const ScoredSubset& subset = detail::at(subsets_, k);
    rows.push_back({label(k), detail::join({subset.features.size()}), detail::to_text(subset.score)});
    if (has_errors) rows.back().push_back(detail::to_text(subset.standard_error, 3));
    if (k == best_) rows.back().emplace_back(detail::winner_mark(selection_));
  }
  return detail::format_table(rows, 1) + detail::left_out_note(left_out_folds_);
}

}  // namespace foldwise
