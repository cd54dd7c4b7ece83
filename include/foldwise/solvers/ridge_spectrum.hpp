#pragma once

#include <foldwise/core/geomspace.hpp>
#include <foldwise/numerics/symmetric_eigen.hpp>
#include <foldwise/solvers/alpha_band.hpp>

namespace foldwise::detail {

/// A band of a ridge system in diagonal form: (M + alpha)^-1 = V diag(f) V', with the filter f = 1 / (1 + shift s).
///
/// Whatever is linear in the filter is, as a function of alpha, a sum of smooth curves from one family. It is therefore
/// fixed, to rounding error, by its values at a few of the alphas, the nodes; only those need passes over the rows.
class RidgeSpectrum {
 public:
  /// With `interpolate` false, or no band, every alpha is a node.
  RidgeSpectrum(const RidgeSystem& system, const ShiftedFactor& factor, const AlphaBand* band,
                std::span<const double> alphas, bool interpolate)
      : vectors_(band != nullptr ? MatrixXd() : invert_upper(factor.r)),
        projections_(factor.z),
        nodes_(consecutive(std::ssize(alphas))) {
    VectorXd values = filled(system.size(), 0);
    VectorXd shifts = filled(std::ssize(alphas), 0);
    if (band != nullptr) {
      const SymmetricEigen eigen(band->reduced());
      vectors_ = product(band->inverse(), eigen.vectors());
      projections_ = product(view(eigen.vectors()).transposed(), factor.z);
      values = eigen.values();
      for (Index a = 0; a < shifts.size(); ++a) shifts[a] = band->shift(at(alphas, a));
      if (interpolate && shifts[0] > 0) choose_nodes(values, shifts);
    }
    filters_ = filters(values, select(shifts, nodes_));
    const double inverse_norm =
        band != nullptr ? band->unit() * values.maxCoeff() : dot(vectors_.data(), vectors_.data(), vectors_.size());
    least_eigenvalue_ = std::max(0.0, 1 / inverse_norm - factor.alpha);
    if (system.has_basis()) vectors_ = product(system.basis(), vectors_);
  }

  /// V; its rows belong to the system's features, or in the dual to the rows of the data.
  [[nodiscard]] const MatrixXd& vectors() const { return vectors_; }
  /// The positions of the nodes among the alphas.
  [[nodiscard]] const Indices& nodes() const { return nodes_; }
  /// Column k is the filter at node k.
  [[nodiscard]] const MatrixXd& filters() const { return filters_; }
  /// A lower bound for M.
  [[nodiscard]] double least_eigenvalue() const { return least_eigenvalue_; }

  /// V times column k of this is the solution for `target` at node k.
  [[nodiscard]] MatrixXd coordinates(Index target) const {
    MatrixXd result = filters_;
    for (Index k = 0; k < result.cols(); ++k)
      set_products(view(result).column(k), view(result).column(k), view(projections_).column(target), result.rows());
    return result;
  }

  /// From rows x nodes to alphas x rows.
  [[nodiscard]] MatrixXd at_every_alpha(const MatrixXd& at_nodes) const {
    return interpolation_.size() == 0 ? to_matrix(view(at_nodes).transposed())
                                      : product(interpolation_, view(at_nodes).transposed());
  }

 private:
  static MatrixXd filters(const VectorXd& values, const VectorXd& shifts) {
    MatrixXd result(values.size(), shifts.size());
    for (Index a = 0; a < shifts.size(); ++a) {
      for (Index k = 0; k < values.size(); ++k) result(k, a) = 1 / (1 + shifts[a] * values[k]);
    }
    return result;
  }

  /// Eliminates, with complete pivoting, on a fine sample of the family. The sample reaches beyond the spectrum, so
  /// that the nodes also serve a system whose penalty has been slightly rescaled.
  void choose_nodes(const VectorXd& values, const VectorXd& shifts) {
    constexpr double margin = 2;
    constexpr double samples_per_e_fold = 8;
    const double top = margin * values.maxCoeff();
    const double bottom = std::clamp(epsilon / shifts[0], values.minCoeff() / margin, top / margin);
    const auto samples = static_cast<Index>(samples_per_e_fold * std::log(top / bottom)) + 32;
    MatrixXd curves = to_matrix(view(filters(geomspace(bottom, top, samples), shifts)).transposed());
    interpolation_.resize(shifts.size(), std::min(samples, shifts.size()));
    nodes_.clear();
    for (Index k = 0; k < interpolation_.cols(); ++k) {
      const Index largest = std::max_element(curves.data(), curves.data() + curves.size(),
                                             [](double a, double b) { return std::abs(a) < std::abs(b); }) -
                            curves.data();
      const double pivot = curves.data()[largest];
      if (std::abs(pivot) <= 16 * epsilon) break;
      const Index node = largest % curves.rows();
      double* cardinal = &interpolation_(0, k);  // 1 at this node and 0 at the others
      set_scaled(cardinal, 1 / pivot, &curves(0, largest / curves.rows()), curves.rows());
      cardinal[node] = 1;
      for (Index j = 0; j < samples; ++j) add_scaled(&curves(0, j), -curves(node, j), cardinal, curves.rows());
      for (Index j = 0; j < k; ++j)
        add_scaled(&interpolation_(0, j), -interpolation_(node, j), cardinal, curves.rows());
      nodes_.push_back(node);
    }
    interpolation_ = to_matrix(view(interpolation_).column_range(0, std::ssize(nodes_)));
  }

  MatrixXd vectors_;
  MatrixXd projections_;
  Indices nodes_;
  MatrixXd filters_;
  MatrixXd interpolation_;
  double least_eigenvalue_ = 0;
};

}  // namespace foldwise::detail
