#include <foldwise/detail/base/parallel_for.hpp>
#include <foldwise/detail/data/fit_operations.hpp>
#include <foldwise/detail/data/make_columns.hpp>
#include <foldwise/detail/kernels/softmax.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY LinearFits checked_fits(LinearFits fits, const TrainingSet& set, Index count) {
  const std::string_view caller = set.data().caller;
  const Index rows = fits.coefficients.rows();
  const auto is_feature = [&](Index j) { return j >= 0 && j < set.features(); };
  if (rows != std::ssize(fits.features) || rows != fits.centre.size() ||
      !std::all_of(fits.features.begin(), fits.features.end(), is_feature))
    reject(caller, "the estimator's LinearFits has ", rows, " rows of coefficients, which do not match the ",
           set.features(), " features");
  const Index each = fits.classes.size() > 2 ? fits.classes.size() : set.targets();
  if (fits.size() != count * each || fits.intercepts.size() != fits.size() || fits.levels.size() != fits.size()) {
    reject(caller, "the estimator's LinearFits has ", fits.size(), " columns of coefficients and ",
           fits.intercepts.size(), " intercepts; it needs ", count * each, " of each");
  }
  return fits;
}

FOLDWISE_ENTRY LinearFits before_map(LinearFits fits, const AffineMap& map) {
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

FOLDWISE_ENTRY LinearFits with_every_feature(LinearFits fits, Index features) {
  if (std::ssize(fits.features) == features && std::is_sorted(fits.features.begin(), fits.features.end())) return fits;
  LinearFits result(zeros(features, fits.size()), fits.intercepts);
  result.levels = fits.levels;
  result.link = fits.link;
  result.classes = fits.classes;

  for (Index i = 0; i < fits.centre.size(); ++i) result.centre[at(fits.features, i)] = fits.centre[i];
  for (Index k = 0; k < fits.size(); ++k) {
    for (Index i = 0; i < fits.centre.size(); ++i)
      result.coefficients(at(fits.features, i), k) = fits.coefficients(i, k);
  }
  return result;
}

FOLDWISE_ENTRY Indices support_of(const LinearFits& fits) {
  Indices support;
  for (Index i = 0; i < fits.centre.size(); ++i) {
    bool is_used = false;
    for (Index k = 0; k < fits.size(); ++k) is_used = is_used || fits.coefficients(i, k) != 0;
    if (is_used) support.push_back(at(fits.features, i));
  }
  return support;
}

FOLDWISE_ENTRY LinearFits select_fits(LinearFits fits, IndexSpan positions, Index alphas) {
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

FOLDWISE_ENTRY MatrixXd evaluate(const LinearFits& fits, const Dataset& data, IndexSpan rows) {
  const Index p = data.features();
  Centring centring{filled(p, 0), filled(p, 0), filled(p, 1)};
  for (Index i = 0; i < fits.centre.size(); ++i) centring.origin[at(fits.features, i)] = fits.centre[i];
  MatrixXd values = zeros(std::ssize(rows), fits.size());
  const VectorXd ones = filled(values.rows(), 1);
  make_columns(data, rows, ones, centring)->add_combination(values, fits.features, fits.coefficients, 1);
  for (Index k = 0; k < fits.size(); ++k) add_scaled(view(values).column(k), fits.levels[k], ones.data(), ones.size());
  return values;
}

FOLDWISE_ENTRY MatrixXd means_of(Link link, ConstView scores) {
  switch (link) {
    case Link::logit:
      return probabilities_of(scores);
    case Link::identity:
      break;
  }
  return to_matrix(scores);
}

}  // namespace foldwise::detail
