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
  [[nodiscard]] SearchScores by_metric(Index metric) const;

  /// Candidates x folds. A failed candidate and a fold of no weight have NaN.
  [[nodiscard]] const Eigen::MatrixXd& scores() const& { return table().scores(); }
  [[nodiscard]] Eigen::MatrixXd scores() const&& { return table().scores(); }
  [[nodiscard]] const Eigen::VectorXd& mean_scores() const& { return table().means(); }
  [[nodiscard]] Eigen::VectorXd mean_scores() const&& { return table().means(); }

  /// Throws unless there are two folds or more.
  [[nodiscard]] Eigen::VectorXd standard_errors() const;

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
  [[nodiscard]] std::string metric_name() const { return table().metric().name; }
  /// A grid's axes, and a candidate's values on them as exact text. A plain list has "candidate" and perhaps "alpha".
  [[nodiscard]] std::vector<std::string> parameter_names() const { return labels_.names; }
  [[nodiscard]] std::vector<std::string> parameter_labels(Index candidate) const;

  /// The alphas of `AlphaCandidates`, or of a plain list of estimators that have one. A `Grid` gives none.
  [[nodiscard]] Eigen::VectorXd alphas() const { return Numbers(labels_.alphas); }

  friend std::ostream& operator<<(std::ostream& stream, const SearchScores& search) { return stream << search.text(); }

 private:
  [[nodiscard]] const detail::ScoreTable& table() const { return tables_.front(); }

  /// The winner and the best of the others, in their own order.
  [[nodiscard]] detail::Indices leaders() const;
  [[nodiscard]] std::string text() const;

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

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/search/search_result.ipp>
#endif
