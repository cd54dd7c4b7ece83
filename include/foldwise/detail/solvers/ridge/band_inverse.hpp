#pragma once

#include <foldwise/core/geomspace.hpp>
#include <foldwise/detail/solvers/ridge/alpha_band.hpp>

namespace foldwise::detail {

/// Leverages and fitted values are, as functions of alpha, sums of the smooth curves 1 / (lambda + alpha). They are
/// therefore fixed, to rounding error, by their values at a few of the alphas: the nodes.
class AlphaNodes {
 public:
  /// Every alpha is a node.
  explicit AlphaNodes(std::span<const double> alphas) : nodes_(alphas.begin(), alphas.end()) {}

  /// Chooses nodes for the eigenvalues of M + the least alpha that are within `range`, or a factor of 2 beyond it. The
  /// nodes are the pivots of Gaussian elimination, with complete pivoting, on a fine sample of the curves.
  AlphaNodes(std::span<const double> alphas, std::pair<double, double> range) {
    constexpr double samples_per_e_fold = 8;
    const Index count = std::ssize(alphas);
    const double low = range.first / 2;
    const double high =
        std::clamp((alphas.front() - alphas.back()) / epsilon, 2 * low, std::max(2 * low, 2 * range.second));
    const VectorXd eigenvalues =
        geomspace(low, high, static_cast<Index>(samples_per_e_fold * (std::log(high) - std::log(low))) + 32);
    MatrixXd curves(count, eigenvalues.size());
    for (Index j = 0; j < curves.cols(); ++j) {
      for (Index a = 0; a < count; ++a) curves(a, j) = 1 / (1 + (at(alphas, a) - alphas.back()) / eigenvalues[j]);
    }
    MatrixXd cardinals(count, std::min<Index>(count, curves.cols()));  // each is 1 at its own node and 0 at the others
    for (Index k = 0; k < cardinals.cols(); ++k) {
      Index largest = 0;
      for (Index i = 1; i < curves.size(); ++i)
        largest = std::abs(curves.data()[i]) > std::abs(curves.data()[largest]) ? i : largest;
      const Index node = largest % count;
      const double pivot = curves(node, largest / count);
      if (std::abs(pivot) <= 16 * epsilon) break;
      double* cardinal = &cardinals(0, k);
      set_scaled(cardinal, 1 / pivot, &curves(0, largest / count), count);
      cardinal[node] = 1;
      for (Index j = 0; j < curves.cols(); ++j) add_scaled(&curves(0, j), -curves(node, j), cardinal, count);
      for (Index j = 0; j < k; ++j) add_scaled(&cardinals(0, j), -cardinals(node, j), cardinal, count);
      nodes_.push_back(at(alphas, node));
    }
    interpolation_ = to_matrix(view(cardinals).column_range(0, std::ssize(nodes_)));
  }

  [[nodiscard]] std::span<const double> nodes() const { return nodes_; }

  /// Turns values at the nodes, rows x nodes, into values at every alpha, alphas x rows.
  [[nodiscard]] MatrixXd interpolate(ConstView at_nodes) const {
    return interpolation_.size() == 0 ? to_matrix(at_nodes.transposed())
                                      : product(interpolation_, at_nodes.transposed());
  }

 private:
  std::vector<double> nodes_;
  MatrixXd interpolation_;
};

/// (M + alpha)^-1 = V N^-1 V' at the nodes of a band, in a form to apply to many rows: V is explicit, and the
/// tridiagonal N is factored. Without a band there is one alpha, and N is the identity.
struct BandInverse {
  BandInverse(const RidgeSystem& system, const ShiftedFactor& factor, const AlphaBand* band,
              std::span<const double> alphas, bool interpolate)
      : nodes(band != nullptr && interpolate ? AlphaNodes(alphas, band->eigenvalue_range()) : AlphaNodes(alphas)),
        vectors(band != nullptr ? band->vectors() : invert_upper(factor.r)),
        coordinates(band != nullptr ? band->coordinates(nodes.nodes()) : factor.z) {
    for (const double alpha : nodes.nodes())
      middles.push_back(band != nullptr ? band->factor(alpha) : TridiagonalFactor(system.size()));
    const double least =
        band != nullptr ? band->eigenvalue_range().first : 1 / dot(vectors.data(), vectors.data(), vectors.size());
    least_eigenvalue = std::max(0.0, least - factor.alpha);
    if (system.has_basis()) vectors = product(system.basis(), vectors);
  }

  AlphaNodes nodes;
  MatrixXd vectors;      ///< V. Its rows belong to the system's features, or in the dual to the rows of the data.
  MatrixXd coordinates;  ///< V times column `node * targets + target` is that pair's solution.
  std::vector<TridiagonalFactor> middles;  ///< N at each node.
  double least_eigenvalue = 0;             ///< A lower bound on the eigenvalues of M.
};

}  // namespace foldwise::detail
