#pragma once

#include <foldwise/detail/base/view.hpp>
#include <foldwise/detail/kernels/simd.hpp>
#include <foldwise/detail/kernels/vector_kernels.hpp>

namespace foldwise::detail {

/// N = L D L' for a positive definite tridiagonal N, applied to the rows of matrices whose columns are contiguous.
struct TridiagonalFactor {
  /// The identity.
  explicit TridiagonalFactor(Index size) : multipliers(filled(size, 0)), inverse_pivots(filled(size, 1)) {}

  /// U <- U N^-1
  void solve_rows(View u) const {
    for (Index k = 1; k < u.cols; ++k) add_scaled(u.column(k), -multipliers[k], u.column(k - 1), u.rows);
    for (Index k = u.cols - 1; k >= 0; --k) {
      set_scaled(u.column(k), inverse_pivots[k], u.column(k), u.rows);
      if (k + 1 < u.cols) add_scaled(u.column(k), -multipliers[k + 1], u.column(k + 1), u.rows);
    }
  }

  /// u N^-1 u' for each row u.
  void quadratic_forms(ConstView u, double* result) const {
    with_packs([=, l = multipliers.data(), d = inverse_pivots.data()]<class P>() FOLDWISE_INLINE {
      const auto step = [=]<class Q, Index Packs>(Index row) FOLDWISE_INLINE {
        Q solved[Packs];  // NOLINT(*-avoid-c-arrays): must be plain to stay in registers
        Q sums[Packs];    // NOLINT(*-avoid-c-arrays)
        FOLDWISE_UNROLL for (Index i = 0; i < Packs; ++i) solved[i] = sums[i] = Q::all(0);
        for (Index k = 0; k < u.cols; ++k) {
          FOLDWISE_UNROLL for (Index i = 0; i < Packs; ++i) {
            solved[i] = Q::load(u.column(k) + row + i * Q::width).plus_product(Q::all(-l[k]), solved[i]);
            sums[i] = sums[i].plus_product(solved[i] * Q::all(d[k]), solved[i]);
          }
        }
        FOLDWISE_UNROLL for (Index i = 0; i < Packs; ++i) sums[i].store(result + row + i * Q::width);
      };
      Index row = 0;
      for (; row + 4 * P::width <= u.rows; row += 4 * P::width) step.template operator()<P, 4>(row);
      for (; row < u.rows; ++row) step.template operator()<typename P::Single, 1>(row);
    });
  }

  VectorXd multipliers;  ///< Element k is L(k, k - 1).
  VectorXd inverse_pivots;
};

}  // namespace foldwise::detail
