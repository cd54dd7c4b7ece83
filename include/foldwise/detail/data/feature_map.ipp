#include <foldwise/detail/data/feature_map.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY RowLayout::RowLayout(Index features, std::vector<Band> ascending_bands)
    : bands(std::move(ascending_bands)) {
  if (bands.empty()) return;
  Index next = 0;
  for (const Band& band : bands) {
    while (next < band.first) dense.push_back(next++);
    next += band.size;
    most_entries += band.most_entries;
    mean_entries += band.mean_entries;
  }
  while (next < features) dense.push_back(next++);
  constexpr Index few_features = 32;
  const double p = to_double(features);
  is_sparse = features > few_features && 1.3 * nanoseconds_per_row() < p * (1.5 + p / 32);
}

FOLDWISE_ENTRY void FeatureMap::spread_entries(ReadInputs read, IndexSpan features, View block) const {
  RowEntries entries(block.rows, layout_.most_entries);
  add_entries(read, 0, entries);
  Indices place_of(to_size(size_), -1);
  for (Index j = 0; j < block.cols; ++j) {
    std::fill_n(block.column(j), block.rows, 0.0);
    at(place_of, at(features, j)) = j;
  }
  for (Index i = 0; i < block.rows; ++i) {
    for (Index e = 0; e < entries.count(i); ++e) {
      if (const Index j = at(place_of, entries.features(i)[e]); j >= 0) block(i, j) = entries.values(i)[e];
    }
  }
}

}  // namespace foldwise::detail
