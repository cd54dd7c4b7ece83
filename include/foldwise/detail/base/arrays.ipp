#include <array>
#include <foldwise/detail/base/arrays.hpp>
#include <numeric>

namespace foldwise::detail {

FOLDWISE_ENTRY Indices consecutive(Index count, Index first) {
  Indices indices(to_size(count));
  std::iota(indices.begin(), indices.end(), first);
  return indices;
}

FOLDWISE_ENTRY bool is_run(IndexSpan indices) {
  Index mismatches = 0;
  for (Index i = 0; i < std::ssize(indices); ++i) mismatches |= at(indices, i) - indices.front() - i;
  return mismatches == 0 && !indices.empty();
}

FOLDWISE_ENTRY VectorXd select(const VectorXd& values, IndexSpan indices) {
  VectorXd selected(std::ssize(indices));
  for (Index i = 0; i < selected.size(); ++i) selected[i] = values[at(indices, i)];
  return selected;
}

FOLDWISE_ENTRY Indices select(IndexSpan values, IndexSpan indices) {
  Indices selected(indices.size());
  for (Index i = 0; i < std::ssize(indices); ++i) at(selected, i) = at(values, at(indices, i));
  return selected;
}

FOLDWISE_ENTRY Indices descending_order(std::span<const double> values) {
  Indices order = consecutive(std::ssize(values));
  std::sort(order.begin(), order.end(),
            [&](Index a, Index b) { return at(values, a) != at(values, b) ? at(values, a) > at(values, b) : a < b; });
  return order;
}

FOLDWISE_ENTRY double sum_of(const VectorXd& values) {
  std::array<double, 4> sums{};
  Index i = 0;
  for (; i + 4 <= values.size(); i += 4) {
    for (Index k = 0; k < 4; ++k) at(sums, k) += values[i + k];
  }
  for (; i < values.size(); ++i) sums[0] += values[i];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

FOLDWISE_ENTRY VectorXd square_roots(VectorXd values) {
  for (double& value : std::span(values.data(), to_size(values.size()))) value = std::sqrt(value);
  return values;
}

FOLDWISE_ENTRY void sort_ascending(Indices& values) { std::sort(values.begin(), values.end()); }

FOLDWISE_ENTRY void sort_distinct(Indices& values) {
  sort_ascending(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

FOLDWISE_ENTRY Index place_in(IndexSpan ascending, Index value) {
  return std::lower_bound(ascending.begin(), ascending.end(), value) - ascending.begin();
}

FOLDWISE_ENTRY bool is_in(IndexSpan ascending, Index value) {
  const Index place = place_in(ascending, value);
  return place < std::ssize(ascending) && at(ascending, place) == value;
}

FOLDWISE_ENTRY Indices places_of(IndexSpan order) {
  Indices places(order.size());
  for (Index k = 0; k < std::ssize(order); ++k) at(places, at(order, k)) = k;
  return places;
}

}  // namespace foldwise::detail
