#include <foldwise/detail/solvers/kmeans/kmeans.hpp>
#include <foldwise/detail/solvers/kmeans/lloyd.hpp>
#include <foldwise/detail/solvers/kmeans/seeding.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY Clustering kmeans(const TrainingSet& set, const KMeansSettings& settings) {
  const ColumnSummary& columns = set.summary();
  double small_shift = 0;
  for (Index j = 0; j < columns.size(); ++j)
    small_shift += settings.tolerance * columns.variance(j) / to_double(columns.size());
  const Points points(set);
  const bool is_given = settings.start.rows > 0;
  const Index runs = is_given ? 1 : settings.restarts;
  const double pass = to_double(points.size()) * to_double(points.dimensions() + 8) * to_double(settings.clusters + 8);
  const Index threads = threads_for(runs, product_nanoseconds(20 * pass) * to_double(runs));
  std::vector<Clustering> latest(to_size(threads));
  std::vector<std::uint64_t> seeds(to_size(runs));
  std::generate(seeds.begin(), seeds.end(), [random = Random(settings.seed)]() mutable { return random.next(); });
  Clustering best;
  parallel_for_in_order(
      runs, threads,
      [&](Index run, Index worker) {
        MatrixXd start = is_given ? to_matrix(settings.start.transposed())
                                  : kmeans_plus_plus(points, settings.clusters, Random(at(seeds, run)));
        at(latest, worker) = Lloyd(points, std::move(start)).run(settings.max_iterations, small_shift);
      },
      [&](Index /*run*/, Index worker) {
        if (is_clearly_less(at(latest, worker).inertia, best.inertia)) best = std::move(at(latest, worker));
      });
  if (best.inertia == infinity) reject(set.data().caller, "X is so large that the inertia overflows");
  if (points.size() < set.data().rows()) {
    best.labels = nearest_centroids(*set.data().x, best.centroids);
    std::replace(best.labels.data(), best.labels.data() + best.labels.size(), -1, 0);
  }
  return best;
}

}  // namespace foldwise::detail
