#include <foldwise/detail/solvers/kmeans/nearest_centroid.hpp>

#include "support/compare.hpp"
#include "support/kernels.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace nearest_centroid_test {

using namespace support;

TEST_CASE("Every kernel finds the first nearest centroid and the distances, also in groups that are far apart",
          "[kernels]") {
  const Index features = GENERATE(1, 3, 17);
  const Index clusters = GENERATE(1, 6, 13);
  // Whole numbers give many ties, and distances within a group that are exact.
  Random random(1);
  MatrixXd X = (2 * random.noise(101, features)).array().round();
  for (Index i = 0; i < X.rows(); i += 2) X.row(i).array() += 1e9;
  const MatrixXd centroids = X.topRows(clusters).transpose();
  MatrixXd squares(X.rows(), clusters);
  for (Index i = 0; i < X.rows(); ++i) {
    for (Index c = 0; c < clusters; ++c) squares(i, c) = (X.row(i) - X.row(c)).squaredNorm();
  }
  Eigen::VectorXi expected(X.rows());
  for (Index i = 0; i < X.rows(); ++i) squares.row(i).minCoeff(&expected(i));

  const auto source = fw::detail::source_of(X);
  CHECK(fw::detail::nearest_centroids(*source, centroids) == expected);
  MatrixXd actual(X.rows(), clusters);
  fw::detail::for_each_squared_distances(*source, centroids, [&](Index first, fw::detail::ConstView some) {
    copy(some, fw::detail::view(actual).row_range(first, some.rows));
  });
  CHECK(entrywise_error(actual, squares) < 1e-14);
}

}  // namespace nearest_centroid_test
