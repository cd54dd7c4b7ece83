#include <foldwise/detail/streaming/sorted_chunk.hpp>
#include <foldwise/distributed/fold_moments.hpp>
#include <numeric>

namespace foldwise {

FOLDWISE_ENTRY FoldMoments::FoldMoments(Index features, StreamedKFold dealer) : features_(features), dealer_(dealer) {
  detail::check_at_least("FoldMoments", "features", features, 0);
  detail::check_at_least("FoldMoments", "folds", dealer.folds, 2);
  check_room("FoldMoments", dealer.folds);
}

FOLDWISE_ENTRY void FoldMoments::merge(const FoldMoments& other) {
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

FOLDWISE_ENTRY void FoldMoments::decay(double factor) {
  detail::check_fraction("FoldMoments::decay", "factor", factor);
  for (Fold& fold : folds_) {
    detail::FactorSummary& summary = fold.summary;
    summary.centre.weight *= factor;
    summary.centre.heaviest *= factor;
    detail::set_scaled(summary.scatter.values.data(), std::sqrt(factor), summary.scatter.values.data(),
                       summary.scatter.values.size());
    if (summary.centre.weight < 1e-200) summary.clear();  // before it underflows
  }
}

FOLDWISE_ENTRY void FoldMoments::erase(Index label) {
  if (has(label)) folds_.erase(place_of(label));
}

FOLDWISE_ENTRY Index FoldMoments::rows() const {
  return std::accumulate(folds_.begin(), folds_.end(), Index{0},
                         [](Index sum, const Fold& fold) { return sum + fold.rows; });
}

FOLDWISE_ENTRY std::vector<Index> FoldMoments::labels() const {
  std::vector<Index> result;
  result.reserve(folds_.size());
  for (const Fold& fold : folds_) result.push_back(fold.label);
  return result;
}

FOLDWISE_ENTRY void FoldMoments::merge_fold(const Fold& fold) {
  make_folds("FoldMoments::merge", {fold.label});
  place_of(fold.label)->rows += fold.rows;
  place_of(fold.label)->summary.merge(fold.summary);
}

FOLDWISE_ENTRY void FoldMoments::check_room(std::string_view caller, Index folds) const {
  if (folds > most_folds) detail::reject(caller, "there would be ", folds, " folds; the limit is ", most_folds);
  detail::check_memory(caller, "the folds' factors",
                       detail::to_double(folds) * detail::bytes_of(features_ + 1, features_ + 1), default_memory_limit);
}

FOLDWISE_ENTRY std::vector<FoldMoments::Fold>::iterator FoldMoments::place_of(Index label) {
  return std::partition_point(folds_.begin(), folds_.end(), [=](const Fold& fold) { return fold.label < label; });
}

FOLDWISE_ENTRY void FoldMoments::make_folds(std::string_view caller, detail::Indices labels) {
  detail::erase_where(labels, [this](Index label) { return has(label); });
  check_room(caller, std::ssize(folds_) + std::ssize(labels));
  for (const Index label : labels) folds_.insert(place_of(label), {label, 0, detail::FactorSummary(features_ + 1)});
}

FOLDWISE_ENTRY void FoldMoments::add_source(const detail::Source& x, const Eigen::VectorXd& y, const Chunk& chunk) {
  constexpr const char* caller = "FoldMoments::add";
  if (x.cols() != features_)
    detail::reject(caller, "X has ", x.cols(), " columns but the moments have ", features_, "; rows are samples");
  if (x.rows() == 0 && y.size() == 0) return;
  const Index first_row = chunk.first_row.value_or(next_row_);
  detail::SortedChunk sorted(detail::checked_dataset(caller, x, y, {}));
  sorted.check_and_sort(chunk, dealer_, first_row);
  make_folds(caller, sorted.labels());
  for (Index group = 0; group < std::ssize(sorted.labels()); ++group) {
    Fold& fold = *place_of(detail::at(sorted.labels(), group));
    fold.rows += sorted.size(group);
    sorted.add_to(group, fold.summary);
  }

  next_row_ = first_row + x.rows();
}

}  // namespace foldwise
