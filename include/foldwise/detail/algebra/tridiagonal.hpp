#pragma once

#include <foldwise/detail/algebra/triangular.hpp>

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

/// Stands for the matrix a I + b T.
struct Pencil {
  double a = 1;
  double b = 0;
};

/// A = Q T Q' for a symmetric A, with T tridiagonal. After this one reduction, each system a I + b A costs O(size).
class Tridiagonal {
 public:
  /// Reads the lower triangle, whose entries must be of moderate size.
  explicit Tridiagonal(MatrixXd matrix)
      : reflectors_(std::move(matrix)), diagonal_(size()), off_diagonal_(filled(size(), 0)), tau_(filled(size(), 0)) {
    const View a = reflectors_;
    const Index n = size();
    // Each reflection updates the rest by -(v w' + w v'). That update is delayed, to share a pass with the next A v.
    VectorXd v = filled(n, 0);
    VectorXd w = filled(n, 0);
    VectorXd next_w(n);
    for (Index k = 0; k < n; ++k) {
      add_scaled(&a(k, k), -w[k], &v[k], n - k);
      add_scaled(&a(k, k), -v[k], &w[k], n - k);
      diagonal_[k] = a(k, k);
      if (k == n - 1) break;
      const Index rest = n - k - 1;
      double* next_v = &a(k + 1, k);
      tau_[k] = Reflector::eliminating(next_v[0], next_v + 1, rest - 1).tau;
      off_diagonal_[k] = std::exchange(next_v[0], 1.0);
      update_and_multiply(a.block(k + 1, k + 1, rest, rest), &v[k + 1], &w[k + 1], next_v, next_w.data());
      std::copy_n(next_v, rest, &v[k + 1]);
      set_scaled(&w[k + 1], tau_[k], next_w.data(), rest);
      add_scaled(&w[k + 1], -0.5 * tau_[k] * dot(&w[k + 1], next_v, rest), next_v, rest);
    }
    for (Index j = 0; j < n; ++j) std::fill_n(a.column(j), j + 1, 0.0);
  }

  [[nodiscard]] Index size() const { return reflectors_.rows(); }

  /// An upper bound on the eigenvalues, at most three times the largest in magnitude.
  [[nodiscard]] double eigenvalue_bound() const {
    double bound = 0;
    for (Index k = 0; k < size(); ++k) {
      bound = std::max(bound, diagonal_[k] + std::abs(off_diagonal_[k]) + (k > 0 ? std::abs(off_diagonal_[k - 1]) : 0));
    }
    return bound;
  }

  /// A lower bound on the eigenvalues, within a factor of 2; or 0 if they reach down to rounding error.
  [[nodiscard]] double eigenvalue_floor() const {
    const double bound = eigenvalue_bound();
    for (int halvings = 1; halvings < std::numeric_limits<double>::digits; ++halvings) {
      const VectorXd inverses = factor({.a = -std::ldexp(bound, -halvings), .b = 1}).inverse_pivots;
      if (std::all_of(inverses.data(), inverses.data() + size(), [](double x) { return x > 0; }))
        return std::ldexp(bound, -halvings);
    }
    return 0;
  }

  [[nodiscard]] TridiagonalFactor factor(Pencil pencil) const {
    TridiagonalFactor result(size());
    for (Index k = 0; k < size(); ++k) {
      const double coupling = k > 0 ? pencil.b * off_diagonal_[k - 1] : 0;
      if (k > 0) result.multipliers[k] = coupling * result.inverse_pivots[k - 1];
      result.inverse_pivots[k] = 1 / (pencil.a + pencil.b * diagonal_[k] - coupling * result.multipliers[k]);
    }
    return result;
  }

  /// Divides each row of U by its own pencil, which must be positive definite. Working on all rows at once hides the
  /// latency of the divisions.
  void solve_rows(std::span<const Pencil> pencils, View u) const {
    MatrixXd ratios(u.rows, size());
    for (Index k = 0; k < size(); ++k) {
      for (Index i = 0; i < u.rows; ++i) {
        const auto [a, b] = at(pencils, i);
        const double coupling = k > 0 ? b * off_diagonal_[k - 1] : 0;
        const double inverse = 1 / (a + b * diagonal_[k] - (k > 0 ? coupling * ratios(i, k - 1) : 0));
        u(i, k) = (u(i, k) - (k > 0 ? coupling * u(i, k - 1) : 0)) * inverse;
        ratios(i, k) = b * off_diagonal_[k] * inverse;
      }
    }
    for (Index k = size() - 2; k >= 0; --k) {
      for (Index i = 0; i < u.rows; ++i) u(i, k) -= ratios(i, k) * u(i, k + 1);
    }
  }

  /// B <- Q' B, one column at a time: for a few columns.
  void multiply_by_transposed_q(View b) const {
    for (Index j = 0; j < b.cols; ++j) {
      for (Index k = 0; k + 1 < size(); ++k) reflector(k).apply(b(k + 1, j), &b(k + 1, j) + 1);
    }
  }

  /// B <- Q B
  void multiply_by_q(View b) const { reflect_in_panels(b, false); }

  [[nodiscard]] MatrixXd q() const {
    MatrixXd result = identity(size());
    reflect_in_panels(result, true);
    return result;
  }

 private:
  /// On the lower triangle: A -= v w' + w v', and then result = A x.
  static void update_and_multiply(View a, const double* v, const double* w, const double* x, double* result) {
    std::fill_n(result, a.rows, 0.0);
    with_packs([=]<class P>() FOLDWISE_INLINE {
      for (Index j = 0; j < a.cols; ++j) {
        double* column = a.column(j);
        const auto step = [=, vj = -v[j], wj = -w[j], xj = x[j]]<class Q>(const Q& sum, Index i) FOLDWISE_INLINE {
          const Q entry =
              Q::load(column + i).plus_product(Q::load(v + i), Q::all(wj)).plus_product(Q::load(w + i), Q::all(vj));
          entry.store(column + i);
          Q::load(result + i).plus_product(entry, Q::all(xj)).store(result + i);
          return sum.plus_product(entry, Q::load(x + i));
        };
        // Packs are counted from the end, so that every column loads `result` just as the previous one stored it.
        auto head = P::Single::all(0);
        Index i = j;
        for (; (a.rows - i) % P::width != 0; ++i) head = step(head, i);
        P tail = P::all(0);
        for (; i < a.rows; i += P::width) tail = step(tail, i);
        result[j] += head.sum() + tail.sum() - column[j] * x[j];
      }
    });
  }

  [[nodiscard]] Reflector reflector(Index k) const {
    return {view(reflectors_).column(k) + k + 2, size() - k - 2, tau_[k]};
  }

  void reflect_in_panels(View b, bool is_identity) const {
    const Index width = size() > 400 ? 96 : 24;
    if (size() <= width) {
      for (Index j = 0; j < b.cols; ++j) {
        for (Index k = size() - 3; k >= 0; --k) reflector(k).apply(b(k + 1, j), &b(k + 1, j) + 1);
      }
      return;
    }
    for (Index first = (size() - 2) / width * width; first >= 0; first -= width) {
      const Index height = size() - first - 1;
      const ConstView v = view(reflectors_).block(first + 1, first, height, std::min(width, height));
      const View part = is_identity ? b.block(first + 1, first + 1, height, height) : b.row_range(first + 1, height);
      const MatrixXd t = block_reflector(view(gram(v)), &tau_[first]);
      add_product(part, v, view(product(t, view(product(v.transposed(), part)))), -1);
    }
  }

  MatrixXd reflectors_;
  VectorXd diagonal_;
  VectorXd off_diagonal_;  ///< Element k couples k and k + 1; the last is 0.
  VectorXd tau_;
};

}  // namespace foldwise::detail
