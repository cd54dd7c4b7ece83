#include <foldwise/selection/search_result.hpp>

namespace foldwise {

FOLDWISE_ENTRY SearchScores SearchScores::by_metric(Index metric) const {
  if (metric < 0 || metric >= metrics())
    detail::reject("SearchResult::by_metric", "there is no metric ", metric, " among ", metrics());
  return {{detail::at(tables_, metric)}, best_, selection_, labels_};
}

FOLDWISE_ENTRY Eigen::VectorXd SearchScores::standard_errors() const {
  Eigen::VectorXd errors(mean_scores().size());
  for (Index c = 0; c < errors.size(); ++c) errors[c] = table().standard_error("SearchResult::standard_errors", c);
  return errors;
}

FOLDWISE_ENTRY std::vector<std::string> SearchScores::parameter_labels(Index candidate) const {
  static_cast<void>(table().failure(candidate));  // It checks the number.
  return labels_.of(candidate, detail::to_exact_text);
}

FOLDWISE_ENTRY detail::Indices SearchScores::leaders() const {
  constexpr std::size_t most_shown = 12;
  Eigen::VectorXd merits(mean_scores().size());
  for (Index c = 0; c < merits.size(); ++c) merits[c] = c == best_ ? detail::infinity : -table().loss(c);
  detail::Indices order = detail::descending_order(detail::as_span(merits));
  order.resize(std::min(order.size(), most_shown));
  detail::sort_ascending(order);
  return order;
}

FOLDWISE_ENTRY std::string SearchScores::text() const {
  using detail::join;
  const bool has_errors = table().has_standard_errors();
  const detail::Indices shown = leaders();
  std::vector<detail::TextRow> rows{labels_.names};
  rows[0].push_back(metric_name());
  if (has_errors) rows[0].emplace_back("standard error");
  for (Index m = 1; m < metrics(); ++m) rows[0].push_back(detail::at(tables_, m).metric().name);
  for (const Index c : shown) {
    detail::TextRow& row = rows.emplace_back(labels_.of(c, detail::to_short_text));
    row.push_back(failed(c) ? "-" : detail::to_text(mean_scores()[c]));
    if (has_errors) row.push_back(failed(c) ? "-" : detail::to_text(table().standard_error("", c), 3));
    for (Index m = 1; m < metrics(); ++m)
      row.push_back(failed(c) ? "-" : detail::to_text(detail::at(tables_, m).means()[c]));
    if (failed(c)) row.push_back("failed: " + failure(c));
    if (c == best_) row.emplace_back(detail::winner_mark(selection_));
  }
  std::string result = detail::format_table(rows);
  const Index count = mean_scores().size();
  Index failures = 0;
  for (Index c = 0; c < count; ++c) failures += failed(c) ? 1 : 0;
  if (std::ssize(shown) < count)
    result += join({"The best ", shown.size(), " of ", count, " candidates",
                    failures > 0 ? join({", of which ", failures, " failed"}) : "", ".\n"});
  for (const std::string& name : labels_.edges)
    result += join({"The best ", name, " is at the edge of those tried.\n"});
  return result + detail::left_out_note(table().left_out().folds);
}

}  // namespace foldwise
