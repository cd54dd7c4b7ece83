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

/// The best of the restarts; among equals, the first. Rows without weight get labels too.
Clustering kmeans(const TrainingSet& set, const KMeansSettings& settings);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/solvers/kmeans/kmeans.ipp>
#endif
