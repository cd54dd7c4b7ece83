#pragma once

#include <foldwise/detail/base/arrays.hpp>
#include <foldwise/detail/base/callback.hpp>

namespace foldwise::detail {

/// Moves the values from `first` to `end` that are `ahead` to the front, and returns where they end. It has no branch
/// that depends on a value, which makes it several times faster than `std::partition`.
template <class IsAhead>
Index partition_values(double* values, Index first, Index end, const IsAhead& is_ahead) {
  for (Index i = first; i < end; ++i) {
    const double value = values[i];
    values[i] = values[first];
    values[first] = value;
    first += static_cast<Index>(is_ahead(value));
  }
  return first;
}

/// Puts the values of the ascending `ranks` where sorting would, by a quicksort that leaves out the parts without any.
/// It sorts a part outright if that is short, or if bad pivots have used up the `depth`.
inline void place_ranks(double* values, Index first, Index end, IndexSpan ranks, int depth = 64) {
  if (ranks.empty()) return;
  if (end - first <= 16 || depth == 0) return std::sort(values + first, values + end);
  const double a = values[first + (end - first) / 4];
  const double b = values[first + (end - first) / 2];
  const double pivot = std::clamp(values[end - 1 - (end - first) / 4], std::min(a, b), std::max(a, b));
  const Index below = partition_values(values, first, end, [=](double value) { return value < pivot; });
  const Index above =
      below > first ? below : partition_values(values, first, end, [=](double value) { return value == pivot; });
  place_ranks(values, first, below, ranks.first(to_size(place_in(ranks, below))), depth - 1);
  place_ranks(values, above, end, ranks.subspan(to_size(place_in(ranks, above))), depth - 1);
}

/// Interpolates between the values of the ranks on either side of each share of `count` values.
inline std::vector<double> interpolate_ranks(std::span<const double> shares, double count,
                                             Callback<double(double)> value_of_rank) {
  std::vector<double> result;
  for (const double share : shares) {
    const double position = share * (count - 1);
    const double below = std::floor(position);
    const double low = value_of_rank(below);
    result.push_back(position == below ? low : std::lerp(low, value_of_rank(below + 1), position - below));
  }
  return result;
}

/// The quantiles of some finite values, of which there is at least one. It reorders them.
inline std::vector<double> quantiles_of(std::span<double> values, std::span<const double> shares) {
  const double count = to_double(std::ssize(values));
  Indices ranks;
  interpolate_ranks(shares, count, [&](double rank) {
    ranks.push_back(static_cast<Index>(rank));
    return 0.0;
  });
  sort_distinct(ranks);
  place_ranks(values.data(), 0, std::ssize(values), ranks);
  return interpolate_ranks(shares, count, [&](double rank) { return at(values, static_cast<Index>(rank)); });
}

/// The same if each value is repeated as often as its positive weight says. Weights below 1 are first scaled up, so
/// that the lightest value counts once.
inline std::vector<double> weighted_quantiles_of(std::span<const double> values, std::span<const double> weights,
                                                 std::span<const double> shares) {
  Indices order = descending_order(values);
  std::reverse(order.begin(), order.end());
  const double unit = std::clamp(*std::min_element(weights.begin(), weights.end()),
                                 std::min(1.0, 1e-9 * *std::max_element(weights.begin(), weights.end())), 1.0);
  std::vector<double> ends(order.size());  // Each value takes the ranks up to its end.
  double total = 0;
  for (Index k = 0; k < std::ssize(order); ++k) at(ends, k) = total += std::max(1.0, at(weights, at(order, k)) / unit);
  std::vector<double> result = interpolate_ranks(shares, total, [&](double rank) {
    const Index k = std::upper_bound(ends.begin(), ends.end() - 1, rank + 0.5) - ends.begin();
    return at(values, at(order, k));
  });
  if (shares.back() == 1) result.back() = at(values, order.back());
  return result;
}

}  // namespace foldwise::detail
