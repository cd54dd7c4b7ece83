#pragma once

#include <foldwise/detail/base/classes.hpp>
#include <foldwise/detail/base/view.hpp>

namespace foldwise {

/// The map x -> (x - shift) scale, column by column. With empty vectors it is the identity.
struct AffineMap {
  Eigen::VectorXd shift;
  Eigen::VectorXd scale;

  [[nodiscard]] bool is_identity() const { return scale.size() == 0; }
};

/// How the scores of linear functions relate to the targets.
enum class Link : std::uint8_t {
  identity,  ///< The scores are the predictions.
  logit,     ///< They are log odds: of the second of two classes, or of each class up to a common shift.
};

/// What a linear solver returns: several linear functions, one per column of `coefficients`. With several alphas
/// and targets, column `alpha * targets + target` holds that pair. Function k of x is
/// levels[k] + (x[features] - centre) . coefficients.col(k), or equally intercepts[k] + x[features] .
/// coefficients.col(k).
struct LinearFits {
  LinearFits() = default;

  /// From coefficients for every feature, and intercepts.
  LinearFits(Eigen::MatrixXd all_coefficients, const Eigen::VectorXd& all_intercepts)
      : features(detail::consecutive(all_coefficients.rows())),
        centre(detail::filled(all_coefficients.rows(), 0)),
        coefficients(std::move(all_coefficients)),
        levels(all_intercepts),
        intercepts(all_intercepts) {}

  [[nodiscard]] Index size() const { return coefficients.cols(); }

  std::vector<Index> features;  ///< Distinct, in any order. The coefficients of the others are zero.
  Eigen::VectorXd centre;
  Eigen::MatrixXd coefficients;
  Eigen::VectorXd levels;  ///< The value of each function at `centre`.
  Eigen::VectorXd intercepts;
  Link link = Link::identity;
  /// Only a classifier has classes. Its scores then take the place of the targets.
  detail::Classes classes;
};

}  // namespace foldwise
