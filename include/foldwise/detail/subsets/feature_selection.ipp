#include <foldwise/detail/subsets/subset_search.hpp>
#include <foldwise/diagnostics/feature_selection.hpp>

namespace foldwise::detail {

/// The least and the greatest size to try.
inline std::pair<Index, Index> subset_sizes(SubsetOrder order, const Dataset& data, const Folds& folds,
                                            const SubsetOptions& options, bool is_linear) {
  const Index d = data.features();
  if (d == 0) reject(data.caller, "X has no columns to choose from");
  const Index least = options.min_features.value_or(is_linear ? 0 : 1);
  if (least < 0 || least > d) reject(data.caller, "min_features is ", least, "; it must be from 0 to ", d);
  Index most = d;
  for (Index fold = 0; order == SubsetOrder::forward && fold < folds.count(); ++fold)
    most = std::min(most, std::max({least, Index{1}, folds.train_size(fold) - 1}));
  most = options.max_features.value_or(most);
  if (most < least) reject(data.caller, "max_features is ", most, "; it must be at least ", least);
  return {least, std::min(most, d)};
}

inline void check_subset_count(const Dataset& data, bool from_moments) {
  const Index limit = from_moments ? 25 : 20;
  if (data.features() <= limit) return;
  reject(data.caller, "X has ", data.features(), " columns, which make 2^", data.features(), " subsets; the limit is ",
         limit, " columns", from_moments ? "" : " when each subset is refitted", "; use forward_selection");
}

FOLDWISE_ENTRY SubsetScores score_subsets(SubsetOrder order, const Dataset& data, const Folds& folds,
                                          const Scorer& scorer, const SubsetEstimator& estimator,
                                          const SubsetOptions& options) {
  const auto [least, most] = subset_sizes(order, data, folds, options, estimator.is_linear);
  const bool from_moments = estimator.as_ridge && scorer.traits().takes_squares && data.targets() == 1 &&
                            !folds.is_leave_one_out() &&
                            SubsetFolds::bytes(data, folds, most) <= static_cast<double>(options.memory_limit);
  if (order == SubsetOrder::exhaustive) check_subset_count(data, from_moments);
  data.check_features();
  check_direction(data, folds, scorer);
  std::unique_ptr<SubsetFolds> moments;
  if (from_moments) {
    static_cast<void>(estimator.score({}));  // This rejects whatever cross_validate would.
    moments = SubsetFolds::of(data, folds, scorer, *estimator.as_ridge, most);
  }
  ProgressMeter meter(options.progress);
  SubsetSearch search(data, scorer, moments.get(), estimator.score, estimator.thread_safe, meter, folds.count());
  auto subsets = order == SubsetOrder::forward ? search.forward(least, most) : search.exhaustive(least, most);
  meter.finish();
  const Index best = search.choose(subsets, options.selection);
  return {std::move(subsets), best,
          options.selection,  scorer.traits().name,
          options.names,      from_moments ? Method::moments : Method::refits,
          search.refits(),    search.left_out_folds()};
}

}  // namespace foldwise::detail
