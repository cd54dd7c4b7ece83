#pragma once

#include <foldwise/detail/search/candidate_labels.hpp>
#include <foldwise/detail/search/score_table.hpp>

namespace foldwise {

/// What a search found, apart from the winner's estimator and model. It prints as a short table.
class SearchScores {
 public:
  /// There is a table for each metric, of which the first chose `best`.
  SearchScores(std::vector<detail::ScoreTable> tables, Index best, Selection selection, detail::CandidateLabels labels)
      : tables_(std::move(tables)), best_(best), selection_(selection), labels_(std::move(labels)) {}

  [[nodiscard]] Index metrics() const { return std::ssize(tables_); }
  /// The same search and the same winner, with the scores of one of the metrics.
  [[nodiscard]] SearchScores by_metric(Index metric) const {
    if (metric < 0 || metric >= metrics())
      detail::reject("SearchResult::by_metric", "there is no metric ", metric, " among ", metrics());
    return {{detail::at(tables_, metric)}, best_, selection_, labels_};
  }

  /// Candidates x folds. A failed candidate and a fold of no weight have NaN.
  [[nodiscard]] const Eigen::MatrixXd& scores() const& { return table().scores(); }
  [[nodiscard]] Eigen::MatrixXd scores() const&& { return table().scores(); }
  [[nodiscard]] const Eigen::VectorXd& mean_scores() const& { return table().means(); }
  [[nodiscard]] Eigen::VectorXd mean_scores() const&& { return table().means(); }

  /// Throws unless there are two folds or more.
  [[nodiscard]] Eigen::VectorXd standard_errors() const {
    Eigen::VectorXd errors(mean_scores().size());
    for (Index c = 0; c < errors.size(); ++c) errors[c] = table().standard_error("SearchResult::standard_errors", c);
    return errors;
  }

  [[nodiscard]] bool failed(Index candidate) const { return static_cast<bool>(table().failure(candidate)); }
  /// Empty unless the candidate failed.
  [[nodiscard]] std::string failure(Index candidate) const { return table().failure(candidate).reason; }

  /// The folds whose training rows had only one class. They have the score NaN, and count for no candidate.
  [[nodiscard]] std::vector<Index> left_out_folds() const { return table().left_out().folds; }

  [[nodiscard]] Index best_index() const { return best_; }
  [[nodiscard]] double best_score() const { return mean_scores()[best_]; }
  /// Whether the winner is at an end of the values tried, so that a wider search might do better.
  [[nodiscard]] bool best_on_edge() const { return !labels_.edges.empty(); }
  [[nodiscard]] Method method() const { return table().method(); }

  /// Such as "mean_squared_error" or "pooled r2_score".
  [[nodiscard]] std::string metric_name() const { return table().metric_name(); }
  /// A grid's axes, and a candidate's values on them as exact text. A plain list has "candidate" and perhaps "alpha".
  [[nodiscard]] std::vector<std::string> parameter_names() const { return labels_.names; }
  [[nodiscard]] std::vector<std::string> parameter_labels(Index candidate) const {
    table().check_candidate(candidate);
    return labels_.of(candidate, detail::to_exact_text);
  }

  /// The alphas of `AlphaCandidates`, or of a plain list of estimators that have one. A `Grid` gives none.
  [[nodiscard]] Eigen::VectorXd alphas() const { return Numbers(labels_.alphas); }

  friend std::ostream& operator<<(std::ostream& stream, const SearchScores& search) { return stream << search.text(); }

 private:
  [[nodiscard]] const detail::ScoreTable& table() const { return tables_.front(); }

  /// The winner and the best of the others, in their own order.
  [[nodiscard]] detail::Indices leaders() const {
    constexpr std::size_t most_shown = 12;
    Eigen::VectorXd merits(mean_scores().size());
    for (Index c = 0; c < merits.size(); ++c) merits[c] = c == best_ ? detail::infinity : -table().loss(c);
    detail::Indices order = detail::descending_order(detail::as_span(merits));
    order.resize(std::min(order.size(), most_shown));
    std::sort(order.begin(), order.end());
    return order;
  }

  [[nodiscard]] std::string text() const {
    using detail::join;
    const bool has_errors = table().counted_folds() > 1;
    const detail::Indices shown = leaders();
    std::vector<detail::TextRow> rows{labels_.names};
    rows[0].push_back(metric_name());
    if (has_errors) rows[0].emplace_back("standard error");
    for (Index m = 1; m < metrics(); ++m) rows[0].push_back(detail::at(tables_, m).metric_name());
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

  std::vector<detail::ScoreTable> tables_;
  Index best_;
  Selection selection_;
  detail::CandidateLabels labels_;
};

/// `Parameters` is the tuple of a grid's axes, or `std::nullptr_t` if the candidates were not a grid.
template <class E, class Model, class Parameters>
class SearchResult : public SearchScores {
 public:
  SearchResult(SearchScores scores, E estimator, Model model, Parameters parameters)
      : SearchScores(std::move(scores)),
        estimator_(std::move(estimator)),
        model_(std::move(model)),
        parameters_(std::move(parameters)) {}

  [[nodiscard]] const E& best_estimator() const& { return estimator_; }
  [[nodiscard]] E best_estimator() const&& { return estimator_; }
  /// The winner, refitted on all rows.
  [[nodiscard]] const Model& best_model() const& { return model_; }
  [[nodiscard]] Model best_model() && { return std::move(model_); }
  [[nodiscard]] Model best_model() const&& { return model_; }

  [[nodiscard]] Parameters best_parameters() const
    requires(!std::is_null_pointer_v<Parameters>)
  {
    return parameters_;
  }

 private:
  E estimator_;
  Model model_;
  Parameters parameters_;
};

}  // namespace foldwise
