#pragma once

#include <foldwise/detail/streaming/factor_groups.hpp>
#include <foldwise/detail/streaming/summarised_rows.hpp>

namespace foldwise::detail {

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

FOLDWISE_ENTRY std::optional<MomentSummary> SummarisedData::Rows::moments(Index /*features*/) const {
  if (owner_.moments_) return owner_.moments_->merged(folds_);
  MomentSummary total(owner_.data_.columns());
  for (const Index fold : folds_) total.merge(moments_of(at(owner_.folds_, fold).summary));
  return total;
}

FOLDWISE_ENTRY std::optional<FactorSummary> SummarisedData::Rows::factor(Index /*features*/) const {
  if (owner_.factors_) return owner_.factors_->merged(folds_);
  FactorSummary total(owner_.data_.columns());
  for (const Index fold : folds_) total.merge(at(owner_.folds_, fold).summary);
  return total;
}

FOLDWISE_ENTRY double SummarisedData::Rows::sum(Callback<double(const FoldMoments::Fold&)> term) const {
  double total = 0;
  for (const Index fold : folds_) total += term(at(owner_.folds_, fold));
  return total;
}

}  // namespace foldwise::detail
