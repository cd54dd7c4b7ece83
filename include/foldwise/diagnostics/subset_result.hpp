#pragma once

#include <foldwise/diagnostics/subset_model.hpp>

namespace foldwise {

/// Some columns of X, in ascending order, and their cross-validated score.
struct ScoredSubset {
  std::vector<Index> features = {};
  double score = 0;
  double standard_error = 0;  ///< NaN if there is only one fold, or the metric is pooled.
};

/// What a search over subsets found, apart from the winner's model. It prints as a table.
class SubsetScores {
 public:
  SubsetScores(std::vector<ScoredSubset> subsets, Index best, Selection selection, std::string metric_name,
               std::vector<std::string> names, Method method, Index refits, std::vector<Index> left_out_folds)
      : subsets_(std::move(subsets)),
        best_(best),
        selection_(selection),
        metric_name_(std::move(metric_name)),
        names_(std::move(names)),
        method_(method),
        refits_(refits),
        left_out_folds_(std::move(left_out_folds)) {}

  [[nodiscard]] std::vector<Index> best_features() const { return detail::at(subsets_, best_).features; }
  [[nodiscard]] double best_score() const { return detail::at(subsets_, best_).score; }

  /// The best of each size, from the smallest. A size at which every subset failed is left out.
  [[nodiscard]] const std::vector<ScoredSubset>& subsets() const& { return subsets_; }
  [[nodiscard]] std::vector<ScoredSubset> subsets() const&& { return subsets_; }

  [[nodiscard]] ScoredSubset best_of_size(Index size) const;

  [[nodiscard]] std::string metric_name() const { return metric_name_; }
  /// `Method::moments` or `Method::refits`.
  [[nodiscard]] Method method() const { return method_; }
  /// How often a subset was cross-validated by itself: with moments, only where they were not accurate enough.
  [[nodiscard]] Index refits() const { return refits_; }

  /// The folds whose training rows had only one class. They count for no subset.
  [[nodiscard]] std::vector<Index> left_out_folds() const { return left_out_folds_; }

  friend std::ostream& operator<<(std::ostream& stream, const SubsetScores& scores) { return stream << scores.text(); }

 private:
  [[nodiscard]] std::string list(const std::vector<Index>& features) const;

  /// A long subset that extends the one above it shows only what it adds.
  [[nodiscard]] std::string label(Index k) const;
  [[nodiscard]] std::string text() const;

  std::vector<ScoredSubset> subsets_;
  Index best_;
  Selection selection_;
  std::string metric_name_;
  std::vector<std::string> names_;
  Method method_;
  Index refits_;
  std::vector<Index> left_out_folds_;
};

template <class Model>
class SubsetResult : public SubsetScores {
 public:
  SubsetResult(SubsetScores scores, SubsetModel<Model> model)
      : SubsetScores(std::move(scores)), model_(std::move(model)) {}

  /// The winner, refitted on all rows. It predicts from all the columns of X.
  [[nodiscard]] const SubsetModel<Model>& best_model() const& { return model_; }
  [[nodiscard]] SubsetModel<Model> best_model() && { return std::move(model_); }
  [[nodiscard]] SubsetModel<Model> best_model() const&& { return model_; }

 private:
  SubsetModel<Model> model_;
};

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/subsets/subset_result.ipp>
#endif
