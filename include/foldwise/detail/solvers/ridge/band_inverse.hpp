#pragma once

#include <foldwise/detail/solvers/ridge/alpha_band.hpp>
#include <foldwise/detail/solvers/ridge/alpha_nodes.hpp>

namespace foldwise::detail {

/// (M + alpha)^-1 = V N^-1 V' at the nodes of a band, in a form to apply to many rows: V is explicit, and the
/// tridiagonal N is factored. Without a band there is one alpha, and N is the identity.
class BandInverse {
 public:
  BandInverse(const RidgeSystem& system, const ShiftedFactor& factor, const AlphaBand* band,
              std::span<const double> alphas, bool interpolate)
      : nodes_(band != nullptr && interpolate ? AlphaNodes(alphas, band->eigenvalue_range()) : AlphaNodes(alphas)),
        vectors_(band != nullptr ? band->vectors() : invert_upper(factor.r)),
        coordinates_(band != nullptr ? band->coordinates(nodes_.nodes()) : factor.z) {
    for (const double alpha : nodes_.nodes()) {
      middles_.push_back(band != nullptr ? band->reduced().factor(band->pencil(alpha))
                                         : TridiagonalFactor(system.size()));
    }
    const double least =
        band != nullptr ? band->eigenvalue_range().first : 1 / dot(vectors_.data(), vectors_.data(), vectors_.size());
    least_eigenvalue_ = std::max(0.0, least - factor.alpha);
    if (system.has_basis()) vectors_ = product(system.basis(), vectors_);
  }

  [[nodiscard]] const AlphaNodes& nodes() const { return nodes_; }
  /// V; its rows belong to the system's features, or in the dual to the rows of the data.
  [[nodiscard]] const MatrixXd& vectors() const { return vectors_; }
  /// V times column `node * targets + target` is that pair's solution.
  [[nodiscard]] const MatrixXd& coordinates() const { return coordinates_; }
  [[nodiscard]] const TridiagonalFactor& middle(Index node) const { return at(middles_, node); }
  /// A lower bound on the eigenvalues of M.
  [[nodiscard]] double least_eigenvalue() const { return least_eigenvalue_; }

  /// u N^-1 u' for each row u, as rows x nodes.
  [[nodiscard]] MatrixXd quadratic_forms(ConstView u) const {
    MatrixXd result(u.rows, std::ssize(middles_));
    for (Index node = 0; node < result.cols(); ++node) middle(node).quadratic_forms(u, view(result).column(node));
    return result;
  }

 private:
  AlphaNodes nodes_;
  MatrixXd vectors_;
  MatrixXd coordinates_;
  std::vector<TridiagonalFactor> middles_;
  double least_eigenvalue_ = 0;
};

}  // namespace foldwise::detail
