#pragma once

#include <foldwise/detail/solvers/kmeans/clustering.hpp>
#include <foldwise/extending/training_set.hpp>

namespace foldwise::detail {

struct KMeansSettings {
  Index clusters = 1;
  Index restarts = 1;
  std::uint64_t seed = 0;
  Index max_iterations = 1;
  double tolerance = 0;
  ConstView start = {};  ///< Clusters x features, or no rows for k-means++.
};

/// Runs Lloyd's iteration from each start, and returns the first of the best. Rows without weight get labels too.
Clustering kmeans(const TrainingSet& set, const KMeansSettings& settings);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/solvers/kmeans/kmeans.ipp>
#endif
