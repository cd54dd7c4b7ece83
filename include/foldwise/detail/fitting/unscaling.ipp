#include <foldwise/detail/base/messages.hpp>
#include <foldwise/detail/data/fit_operations.hpp>
#include <foldwise/detail/fitting/unscaling.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY LinearFits Unscaling::apply(LinearFits fits) const {
  if (is_blocked_) {
    reject("in_input_units",
           "a scaler comes before a step that it cannot be moved past, so the model is not linear in "
           "any columns of your units; use final_step() on the transformed columns, or scale only after that step");
  }
  for (Index k = std::ssize(last_maps_) - 1; k >= 0; --k) fits = before_map(std::move(fits), at(last_maps_, k));
  for (Index k = std::ssize(inner_maps_) - 1; k >= 0; --k) fits = multiplied_out(fits, at(inner_maps_, k));
  return fits;
}

FOLDWISE_ENTRY void Unscaling::open_product(IndexSpan factors, const AffineMap& map, Index column, double weight,
                                            Callback<void(Index, double)> add) const {
  if (factors.empty()) return add(column, weight);
  const Index input = factors.front();
  const Index power = std::count(factors.begin(), factors.end(), input);
  double binomial = 1;
  for (Index kept = 0; kept <= power; ++kept) {
    if (kept > 0) column = monomials_->times(column, input);
    const double term = binomial * std::pow(map.scale[input], to_double(kept)) *
                        std::pow(-map.shift[input] * map.scale[input], to_double(power - kept));
    open_product(factors.subspan(to_size(power)), map, column, weight * term, add);
    binomial *= to_double(power - kept) / to_double(kept + 1);
  }
}

FOLDWISE_ENTRY LinearFits Unscaling::multiplied_out(const LinearFits& fits, const AffineMap& map) const {
  MatrixXd coefficients = zeros(monomials_->size(), fits.size());
  VectorXd intercepts = fits.intercepts;
  double size = 0;   // of the terms on typical mapped inputs
  double terms = 0;  // of what they are opened into, on the same inputs
  for (Index j = 0; j < coefficients.rows(); ++j) {
    Indices factors;
    monomials_->for_each_factor(j, [&](Index input) { factors.push_back(input); });
    double growth = 1;
    for (const Index input : factors) growth *= 1 + 2 * std::abs(map.shift[input] * map.scale[input]);
    for (Index k = 0; k < fits.size(); ++k) {
      size += std::abs(fits.coefficients(j, k));
      terms += std::abs(fits.coefficients(j, k)) * growth;
    }
    open_product(factors, map, -1, 1, [&](Index column, double weight) {
      for (Index k = 0; k < fits.size(); ++k)
        (column < 0 ? intercepts[k] : coefficients(column, k)) += weight * fits.coefficients(j, k);
    });
  }
  if (epsilon * terms > 1e-5 * size) {
    reject("in_input_units",
           "the columns lie so far from zero that their raw powers would cancel to fewer than five digits; predict "
           "with the pipeline itself, or subtract a typical value from each column first");
  }
  LinearFits result(std::move(coefficients), intercepts);
  result.link = fits.link;
  result.classes = fits.classes;
  return result;
}

}  // namespace foldwise::detail
