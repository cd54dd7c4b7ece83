#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/streaming/factor_groups.hpp>
#include <foldwise/detail/streaming/summarised_rows.hpp>

namespace foldwise::detail {

/// Summaries in a row, with those of their pairs, fours and so on: a run of any length takes a few merges.
template <class Scatter>
class MergeTree {
 public:
  /// There must be at least one leaf.
  explicit MergeTree(std::vector<Summary<Scatter>> leaves) {
    levels_.push_back(std::move(leaves));
    while (levels_.back().size() > 1) {
      std::vector<Summary<Scatter>> pairs;
      for (std::size_t i = 0; i + 1 < levels_.back().size(); i += 2)
        pairs.emplace_back(levels_.back()[i]).merge(levels_.back()[i + 1]);
      levels_.push_back(std::move(pairs));
    }
  }

  /// Returns the merged summary of the leaves at these positions.
  [[nodiscard]] Summary<Scatter> merged(IndexSpan positions) const {
    Summary<Scatter> total(levels_.front().front().columns());
    for (Index first = 0, last = 0; first < std::ssize(positions); first = last) {
      while (last < std::ssize(positions) && at(positions, last) - at(positions, first) == last - first) ++last;
      add_run(at(positions, first), at(positions, last - 1) + 1, total);
    }
    return total;
  }

 private:
  void add_run(Index first, Index end, Summary<Scatter>& total) const {
    for (auto level = levels_.begin(); first < end; ++level, first /= 2, end /= 2) {
      if (first % 2 == 1) total.merge(at(*level, first++));
      if (end % 2 == 1) total.merge(at(*level, --end));
    }
  }

  std::vector<std::vector<Summary<Scatter>>> levels_;
};

FOLDWISE_ENTRY void SummarisedData::prepare_for_splits() {
  check_memory(data_.caller, "the folds' moments",
               4 * to_double(std::ssize(folds_)) * bytes_of(data_.columns(), data_.columns()), data_.memory_limit);
  std::vector<MomentSummary> products;
  std::vector<FactorSummary> factors;
  products.reserve(folds_.size());
  for (const FoldMoments::Fold& fold : folds_) products.push_back(moments_of(factors.emplace_back(fold.summary)));
  moments_ = std::make_shared<const MergeTree<CrossProducts>>(std::move(products));
  factors_ = std::make_shared<const MergeTree<Triangle>>(std::move(factors));
}

FOLDWISE_ENTRY MomentSummary SummarisedData::merged_moments(IndexSpan folds) const {
  if (moments_) return moments_->merged(folds);
  MomentSummary total(data_.columns());
  for (const Index fold : folds) total.merge(moments_of(at(folds_, fold).summary));
  return total;
}

FOLDWISE_ENTRY FactorSummary SummarisedData::merged_factor(IndexSpan folds) const {
  if (factors_) return factors_->merged(folds);
  FactorSummary total(data_.columns());
  for (const Index fold : folds) total.merge(at(folds_, fold).summary);
  return total;
}

FOLDWISE_ENTRY double SummarisedData::Rows::sum(Callback<double(const FoldMoments::Fold&)> term) const {
  double total = 0;
  for (const Index fold : folds_) total += term(at(owner_.folds_, fold));
  return total;
}

}  // namespace foldwise::detail
