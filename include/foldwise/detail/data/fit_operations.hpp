#pragma once

#include <foldwise/detail/data/dense_columns.hpp>
#include <foldwise/extending/linear_fits.hpp>

namespace foldwise::detail {

/// The same functions, of the values that went into `map`.
inline LinearFits before_map(LinearFits fits, const AffineMap& map) {
  if (map.is_identity()) return fits;
  for (Index i = 0; i < fits.centre.size(); ++i) {
    const double shift = map.shift[at(fits.features, i)];
    const double scale = map.scale[at(fits.features, i)];
    const double centre = scale == 0 ? shift : shift + fits.centre[i] / scale;
    const double moved = (centre - shift) * scale - fits.centre[i];  // what rounding did to the centre
    fits.centre[i] = centre;
    for (Index k = 0; k < fits.size(); ++k) {
      fits.levels[k] += moved * fits.coefficients(i, k);
      fits.coefficients(i, k) *= scale;
      fits.intercepts[k] -= shift * fits.coefficients(i, k);
    }
  }
  return fits;
}

/// The same functions, with all of `features` features listed in order.
inline LinearFits with_every_feature(LinearFits fits, Index features) {
  if (std::ssize(fits.features) == features && std::is_sorted(fits.features.begin(), fits.features.end())) return fits;
  LinearFits result(allocate(features, fits.size()), fits.intercepts);
  result.levels = fits.levels;
  result.classes = fits.classes;
  result.coefficients.setZero();
  for (Index i = 0; i < fits.centre.size(); ++i) result.centre[at(fits.features, i)] = fits.centre[i];
  for (Index k = 0; k < fits.size(); ++k) {
    for (Index i = 0; i < fits.centre.size(); ++i)
      result.coefficients(at(fits.features, i), k) = fits.coefficients(i, k);
  }
  return result;
}

/// The features that some function depends on.
inline Indices support_of(const LinearFits& fits) {
  Indices support;
  for (Index i = 0; i < fits.centre.size(); ++i) {
    bool is_used = false;
    for (Index k = 0; k < fits.size(); ++k) is_used = is_used || fits.coefficients(i, k) != 0;
    if (is_used) support.push_back(at(fits.features, i));
  }
  return support;
}

/// The functions of the chosen alphas, of which `fits` has `alphas`.
inline LinearFits select_fits(LinearFits fits, IndexSpan positions, Index alphas) {
  const Index each = fits.size() / alphas;
  Indices chosen;
  for (const Index position : positions) {
    for (Index k = 0; k < each; ++k) chosen.push_back(position * each + k);
  }
  fits.coefficients = select_columns(fits.coefficients, chosen);
  fits.levels = select(fits.levels, chosen);
  fits.intercepts = select(fits.intercepts, chosen);
  return fits;
}

/// The value of every function on the chosen rows.
inline MatrixXd evaluate(const LinearFits& fits, const Dataset& data, IndexSpan rows) {
  const Index p = data.features();
  Centring centring{filled(p, 0), filled(p, 0), filled(p, 1)};
  for (Index i = 0; i < fits.centre.size(); ++i) centring.origin[at(fits.features, i)] = fits.centre[i];
  MatrixXd values = allocate(std::ssize(rows), fits.size());
  values.setZero();
  const VectorXd ones = filled(values.rows(), 1);
  make_columns(data, rows, ones, centring)->add_combination(values, fits.features, fits.coefficients, 1);
  for (Index k = 0; k < fits.size(); ++k) add_scaled(view(values).column(k), fits.levels[k], ones.data(), ones.size());
  return values;
}

}  // namespace foldwise::detail
