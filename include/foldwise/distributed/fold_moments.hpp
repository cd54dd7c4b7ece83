#pragma once

#include <foldwise/detail/streaming/sorted_chunk.hpp>

#include <foldwise/selection/k_fold.hpp>

namespace foldwise {

/// All that a linear regression and its cross-validation need to know about rows that are seen once, a chunk at a time.
/// Each fold is held as its means and a triangular factor of its cross-products, so nothing is lost to conditioning.
class FoldMoments {
 public:
  static constexpr Index most_folds = 10'000;

  struct Fold {
    Index label;
    Index rows;  ///< With those of no weight.
    detail::FactorSummary summary;
  };

  /// `dealer` gives the fold of a row that comes without one.
  explicit FoldMoments(Index features, StreamedKFold dealer = {}) : features_(features), dealer_(dealer) {
    detail::check_at_least("FoldMoments", "features", features, 0);
    detail::check_at_least("FoldMoments", "folds", dealer.folds, 2);
    check_room("FoldMoments", dealer.folds);
  }

  /// If it throws, nothing has been added.
  template <FeatureData X, VectorData Y>
  void add(const X& x, const Y& y, const Chunk& chunk = {}) {
    add_source(detail::source_of(x), detail::as_targets(y), chunk);
  }

  /// Adds the rows of `other`, fold to fold.
  void merge(const FoldMoments& other) {
    constexpr const char* caller = "FoldMoments::merge";
    if (&other == this) return merge(FoldMoments(other));
    if (other.features_ != features_)
      detail::reject(caller, "one has ", features_, " features and the other ", other.features_);
    if (other.dealer_.folds != dealer_.folds || other.dealer_.seed != dealer_.seed)
      detail::reject(caller, "the two differ in their folds or seed");
    make_folds(caller, other.labels());
    for (const Fold& fold : other.folds_) merge_fold(fold);
    next_row_ = std::max(next_row_, other.next_row_);
  }

  /// Multiplies the weights of all the rows so far.
  void decay(double factor) {
    if (!(factor > 0 && factor <= 1))
      detail::reject("FoldMoments::decay", "factor is ", factor, "; it must be above 0 and at most 1");
    for (Fold& fold : folds_) {
      detail::FactorSummary& summary = fold.summary;
      summary.centre.weight *= factor;
      summary.centre.heaviest *= factor;
      detail::set_scaled(summary.scatter.values.data(), std::sqrt(factor), summary.scatter.values.data(),
                         summary.scatter.values.size());
      if (summary.centre.weight < 1e-200) summary.clear();  // before it underflows
    }
  }

  /// Forgets a fold's rows, if there are any.
  void erase(Index label) {
    std::erase_if(folds_, [label](const Fold& fold) { return fold.label == label; });
  }

  [[nodiscard]] Index features() const { return features_; }
  [[nodiscard]] Index rows() const {
    return std::accumulate(folds_.begin(), folds_.end(), Index{0},
                           [](Index sum, const Fold& fold) { return sum + fold.rows; });
  }
  /// Of the folds that have rows, in ascending order.
  [[nodiscard]] std::vector<Index> labels() const {
    std::vector<Index> result;
    result.reserve(folds_.size());
    for (const Fold& fold : folds_) result.push_back(fold.label);
    return result;
  }

  // The rest serves searches and transport.

  [[nodiscard]] const std::vector<Fold>& folds() const& { return folds_; }
  [[nodiscard]] std::vector<Fold> folds() const&& { return folds_; }
  [[nodiscard]] StreamedKFold dealer() const { return dealer_; }

  [[nodiscard]] Index next_row() const { return next_row_; }
  void set_next_row(Index row) { next_row_ = row; }

  void merge_fold(const Fold& fold) {
    make_folds("FoldMoments::merge", {fold.label});
    place_of(fold.label)->rows += fold.rows;
    place_of(fold.label)->summary.merge(fold.summary);
  }

 private:
  void check_room(std::string_view caller, Index folds) const {
    if (folds > most_folds) detail::reject(caller, "there would be ", folds, " folds; the limit is ", most_folds);
    detail::check_memory(caller, "the folds' factors",
                         detail::to_double(folds) * detail::bytes_of(features_ + 1, features_ + 1),
                         default_memory_limit);
  }

  std::vector<Fold>::iterator place_of(Index label) {
    return std::ranges::lower_bound(folds_, label, {}, &Fold::label);
  }

  void make_folds(std::string_view caller, detail::Indices labels) {
    std::erase_if(labels, [this](Index label) { return std::ranges::binary_search(folds_, label, {}, &Fold::label); });
    check_room(caller, std::ssize(folds_) + std::ssize(labels));
    for (const Index label : labels) folds_.insert(place_of(label), {label, 0, detail::FactorSummary(features_ + 1)});
  }

  void add_source(const detail::Source& x, const Eigen::VectorXd& y, const Chunk& chunk) {
    constexpr const char* caller = "FoldMoments::add";
    if (x.cols() != features_)
      detail::reject(caller, "X has ", x.cols(), " columns but the moments have ", features_, "; rows are samples");
    if (x.rows() == 0 && y.size() == 0) return;
    const Index first_row = chunk.first_row.value_or(next_row_);
    const detail::SortedChunk sorted(caller, x, y, chunk, dealer_, first_row);
    make_folds(caller, sorted.labels());
    for (Index group = 0; group < std::ssize(sorted.labels()); ++group) {
      Fold& fold = *place_of(detail::at(sorted.labels(), group));
      fold.rows += sorted.size(group);
      sorted.add_to(group, fold.summary);
    }

    next_row_ = first_row + x.rows();
  }

  Index features_;
  StreamedKFold dealer_;
  std::vector<Fold> folds_;
  Index next_row_ = 0;
};

}  // namespace foldwise
