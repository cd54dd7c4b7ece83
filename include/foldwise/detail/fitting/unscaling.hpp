#pragma once

#include <foldwise/detail/data/fit_operations.hpp>
#include <optional>
#include <tuple>

namespace foldwise::detail {

/// Rewrites linear functions of a pipeline's last columns for the same pipeline without its scalers.
class Unscaling {
 public:
  Unscaling() = default;

  /// From fitted steps, of which the last is the estimator's and is ignored.
  template <class... Fitted>
  explicit Unscaling(const std::tuple<Fitted...>& steps) {
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      (follow(std::get<I>(steps)), ...);
    }(std::make_index_sequence<sizeof...(Fitted) - 1>());
  }

  /// `fits` lists every feature in order, as does the result.
  [[nodiscard]] LinearFits apply(LinearFits fits) const {
    if (is_blocked_) {
      reject("in_input_units",
             "a scaler comes before a step that it cannot be moved past, so the model is not linear in "
             "any columns of your units; use final_step() on the transformed columns, or scale only after that step");
    }
    for (const AffineMap& map : std::views::reverse(last_maps_)) fits = before_map(std::move(fits), map);
    for (const AffineMap& map : std::views::reverse(inner_maps_)) fits = multiplied_out(fits, map);
    return fits;
  }

 private:
  template <class Step>
  void follow([[maybe_unused]] const Step& step) {
    if constexpr (requires { step.affine_map(); }) {
      last_maps_.push_back(step.affine_map());
    } else if constexpr (requires { step.monomials(); }) {
      is_blocked_ = is_blocked_ || !inner_maps_.empty();
      inner_maps_ = std::exchange(last_maps_, {});
      if (!inner_maps_.empty()) monomials_ = step.monomials();
    } else if constexpr (!requires { requires Step::keeps_units; }) {
      is_blocked_ = is_blocked_ || !inner_maps_.empty() || !last_maps_.empty();
    }
  }

  /// Calls `add(column, weight)` for each term of the product of the mapped `factors`, which ascend, times the monomial
  /// `column` of unmapped inputs. Each power of (x - shift) scale is opened by the binomial theorem.
  void open_product(IndexSpan factors, const AffineMap& map, Index column, double weight,
                    Callback<void(Index, double)> add) const {
    if (factors.empty()) return add(column, weight);
    const Index input = factors.front();
    const Index power = std::ranges::count(factors, input);
    double binomial = 1;
    for (Index kept = 0; kept <= power; ++kept) {
      if (kept > 0) column = monomials_->times(column, input);
      const double term = binomial * std::pow(map.scale[input], to_double(kept)) *
                          std::pow(-map.shift[input] * map.scale[input], to_double(power - kept));
      open_product(factors.subspan(to_size(power)), map, column, weight * term, add);
      binomial *= to_double(power - kept) / to_double(kept + 1);
    }
  }

  /// From functions of the monomials of mapped inputs, to functions of the monomials of the inputs themselves.
  [[nodiscard]] LinearFits multiplied_out(const LinearFits& fits, const AffineMap& map) const {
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
    result.classes = fits.classes;
    return result;
  }

  std::vector<AffineMap> inner_maps_;  ///< Those directly before the last polynomial step.
  std::optional<Monomials> monomials_;
  std::vector<AffineMap> last_maps_;  ///< Those directly before the estimator.
  bool is_blocked_ = false;
};

}  // namespace foldwise::detail
