#pragma once

#include <foldwise/detail/search/class_scores.hpp>
#include <foldwise/selection/metrics.hpp>

namespace foldwise {

/// `Recall{.positive = 3}` scores class 3.
using Precision = detail::ClassScore<detail::PrecisionRule>;
using Recall = detail::ClassScore<detail::RecallRule>;
using F1Score = detail::ClassScore<detail::F1Rule>;

inline constexpr Precision precision{};
inline constexpr Recall recall{};
inline constexpr F1Score f1_score{};
inline constexpr detail::ClassScore<detail::BalancedAccuracyRule> balanced_accuracy{};
inline constexpr detail::ClassScore<detail::LogLossRule> log_loss{};
inline constexpr detail::ClassScore<detail::RocAucRule> roc_auc{};

}  // namespace foldwise
