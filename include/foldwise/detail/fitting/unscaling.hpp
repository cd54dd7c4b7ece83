#pragma once

#include <foldwise/detail/base/callback.hpp>
#include <foldwise/detail/data/monomials.hpp>
#include <foldwise/extending/linear_fits.hpp>
#include <memory>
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
  [[nodiscard]] LinearFits apply(LinearFits fits) const;

 private:
  template <class Step>
  void follow([[maybe_unused]] const Step& step) {
    if constexpr (requires { step.affine_map(); }) {
      last_maps_.push_back(step.affine_map());
    } else if constexpr (requires { step.monomials(); }) {
      is_blocked_ = is_blocked_ || !inner_maps_.empty();
      inner_maps_ = std::exchange(last_maps_, {});
      monomials_ = step.monomials();
    } else if constexpr (!requires { requires Step::keeps_units; }) {
      is_blocked_ = is_blocked_ || !inner_maps_.empty() || !last_maps_.empty();
    }
  }

  /// Calls `add(column, weight)` for each term of the product of the mapped `factors`, which ascend, times the monomial
  /// `column` of unmapped inputs. Each power of (x - shift) scale is opened by the binomial theorem.
  void open_product(IndexSpan factors, const AffineMap& map, Index column, double weight,
                    Callback<void(Index, double)> add) const;

  /// From functions of the monomials of mapped inputs, to functions of the monomials of the inputs themselves.
  [[nodiscard]] LinearFits multiplied_out(const LinearFits& fits, const AffineMap& map) const;

  std::vector<AffineMap> inner_maps_;  ///< Those directly before the last polynomial step.
  std::shared_ptr<const Monomials> monomials_;
  std::vector<AffineMap> last_maps_;  ///< Those directly before the estimator.
  bool is_blocked_ = false;
};

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/fitting/unscaling.ipp>
#endif
