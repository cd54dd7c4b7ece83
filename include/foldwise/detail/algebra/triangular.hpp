#pragma once

#include <foldwise/detail/algebra/householder.hpp>
#include <foldwise/detail/base/parallel_for.hpp>
#include <foldwise/detail/base/random.hpp>
#include <foldwise/detail/kernels/simd.hpp>

// Upper triangular matrices R with contiguous columns. What lies below the diagonal is never read.
namespace foldwise::detail {

/// x <- R^-T x
FOLDWISE_OUT_OF_LINE inline void solve_transposed(ConstView r, double* x) {
  for (Index j = 0; j < r.cols; ++j) x[j] = (x[j] - dot(r.column(j), x, j)) / r(j, j);
}

/// x <- R^-1 x
FOLDWISE_OUT_OF_LINE inline void solve_upper(ConstView r, double* x) {
  for (Index j = r.cols - 1; j >= 0; --j) {
    x[j] /= r(j, j);
    add_scaled(x, -x[j], r.column(j), j);
  }
}

/// Where the recursive routines cut a triangle, so that most of their work is in products of whole tiles.
constexpr Index split_point(Index size) { return size > 48 ? divide_up(size, 48) * 24 : divide_up(size, 8) * 4; }

/// A triangle of at most this size is not cut.
inline constexpr Index smallest_split = 12;

/// Solves with a triangle of at most `smallest_split` by substitution, for a pack of B's columns at a time.
FOLDWISE_OUT_OF_LINE inline void substitute(ConstView r, View b, bool transposed) {
  if (b.rows == 0 || b.cols == 0) return;
  // Back substitution is forward substitution with the rows and columns reversed.
  const Index last = r.cols - 1;
  const ConstView lower =
      transposed ? r.transposed() : ConstView(&r(last, last), r.rows, r.cols, -r.row_step, -r.col_step);
  const View x = transposed ? b : View(&b(last, 0), b.rows, b.cols, -b.row_step, b.col_step);
  for_each_pack(b.cols, [=]<class P>(Index j) FOLDWISE_INLINE {
    P rest[smallest_split];  // NOLINT(*-avoid-c-arrays): std::array's calls would lack the instruction set
    FOLDWISE_NO_UNROLL for (Index i = 0; i <= last; ++i) rest[i] = P::gather(&x(i, j), x.col_step);
    FOLDWISE_NO_UNROLL for (Index i = 0; i <= last; ++i) {
      const P solved = rest[i] / P::all(lower(i, i));
      const P negated = P::all(0) - solved;
      FOLDWISE_NO_UNROLL for (Index k = i + 1; k <= last; ++k) rest[k] =
          rest[k].plus_product(P::all(lower(k, i)), negated);
      FOLDWISE_UNROLL for (Index lane = 0; lane < P::width; ++lane) x(i, j + lane) = solved[lane];
    }
  });
}

/// B <- R^-T B, or R^-1 B.
FOLDWISE_OUT_OF_LINE inline void solve_triangular(ConstView r, View b, bool transposed) {
  if (r.cols <= smallest_split) return substitute(r, b, transposed);
  // Many columns are shared among threads here, since the products within are too small to be.
  constexpr Index strip = 192;
  if (b.cols > 2 * strip) {
    const Index strips = divide_up(b.cols, strip);
    return parallel_for(strips, threads_for(strips, product_nanoseconds(to_double(r.cols * r.cols * b.cols))),
                        [&](Index index, Index /*worker*/) {
                          solve_triangular(r, b.column_range(index * strip, std::min(strip, b.cols - index * strip)),
                                           transposed);
                        });
  }
  if (b.cols == 1 && b.row_step == 1) return transposed ? solve_transposed(r, b.data) : solve_upper(r, b.data);
  const Index half = split_point(r.cols);
  const Index rest = r.cols - half;
  const View top = b.row_range(0, half);
  const View bottom = b.row_range(half, rest);
  if (transposed) {
    solve_triangular(r.block(0, 0, half, half), top, true);
    add_product(bottom, r.block(0, half, half, rest).transposed(), top, -1);
    solve_triangular(r.block(half, half, rest, rest), bottom, true);
  } else {
    solve_triangular(r.block(half, half, rest, rest), bottom, false);
    add_product(top, r.block(0, half, half, rest), bottom, -1);
    solve_triangular(r.block(0, 0, half, half), top, false);
  }
}

inline void solve_transposed(ConstView r, View b) { solve_triangular(r, b, true); }
inline void solve_upper(ConstView r, View b) { solve_triangular(r, b, false); }

/// B <- (R' R)^-1 B
inline void solve_factored(ConstView r, View b) {
  solve_transposed(r, b);
  solve_upper(r, b);
}
inline void solve_factored(ConstView r, double* x) {
  solve_transposed(r, x);
  solve_upper(r, x);
}

/// Overwrites the upper triangle of A with R, where R' R = A. Returns false if A is not positive definite.
FOLDWISE_OUT_OF_LINE inline bool cholesky_in_place(View a) {
  if (a.cols <= smallest_split) {
    for (Index j = 0; j < a.cols; ++j) {
      substitute(a.block(0, 0, j, j), a.block(0, j, j, 1), true);
      const double pivot = a(j, j) - dot(a.column(j), a.column(j), j);
      if (!(pivot > 0)) return false;
      a(j, j) = std::sqrt(pivot);
    }
    return true;
  }
  const Index half = split_point(a.cols);
  const Index rest = a.cols - half;
  const View off_diagonal = a.block(0, half, half, rest);
  if (!cholesky_in_place(a.block(0, 0, half, half))) return false;
  solve_transposed(a.block(0, 0, half, half), off_diagonal);
  add_product(a.block(half, half, rest, rest).transposed(), off_diagonal.transposed(), off_diagonal, -1, Part::lower);
  return cholesky_in_place(a.block(half, half, rest, rest));
}

inline void clear_below_diagonal(View a) {
  for (Index j = 0; j < a.cols; ++j) {
    for (Index i = j + 1; i < a.rows; ++i) a(i, j) = 0;
  }
}

/// Replaces the independent rows of A by an orthonormal basis for them. Returns the triangular R with R' R = A A'.
inline MatrixXd orthonormalise_rows(View a) {
  MatrixXd r = gram(a.transposed());
  if (!cholesky_in_place(r)) r = triangular_factor(to_matrix(a.transposed()));
  clear_below_diagonal(r);
  solve_transposed(r, a);
  return r;
}

inline MatrixXd identity(Index size) {
  MatrixXd matrix = zeros(size, size);
  for (Index j = 0; j < size; ++j) matrix(j, j) = 1;
  return matrix;
}

inline MatrixXd invert_upper(ConstView r) {
  constexpr Index width = 96;
  MatrixXd inverse = identity(r.cols);
  const Index strips = divide_up(r.cols, width);
  parallel_for(strips, threads_for(strips, product_nanoseconds(to_double(r.cols * r.cols * r.cols)) / 4),
               [&](Index index, Index /*worker*/) {
                 const Index first = (strips - 1 - index) * width;
                 const Index last = std::min(first + width, r.cols);
                 solve_upper(r.block(0, 0, last, last), view(inverse).block(0, first, last, last - first));
               });
  return inverse;
}

/// Estimates, by inverse iteration, 1 / s^2 for the smallest singular value s of R with its columns divided by
/// `units`. The estimate is low by a small factor at worst, and is infinite if R is singular or the estimate is out of
/// range.
FOLDWISE_OUT_OF_LINE inline double inverse_gram_norm(ConstView r, const VectorXd& units) {
  if (r.cols == 0) return 0;
  Random random(1);
  VectorXd x(r.cols);
  for (Index j = 0; j < r.cols; ++j) x[j] = random.symmetric();
  for (int iteration = 0; iteration < 2; ++iteration) {
    if (!is_finite(norm(x))) return infinity;
    set_scaled(x.data(), 1 / norm(x), x.data(), r.cols);
    set_products(x.data(), x.data(), units.data(), r.cols);
    solve_factored(r, x.data());
    set_products(x.data(), x.data(), units.data(), r.cols);
  }
  const double length = norm(x);
  return length > 0 ? length : infinity;
}

/// Does what `cholesky_in_place` does, and estimates the condition number of A once it is scaled to a unit diagonal.
inline double cholesky_condition(View a) {
  VectorXd lengths(a.cols);
  for (Index j = 0; j < a.cols; ++j) lengths[j] = std::sqrt(a(j, j));
  return cholesky_in_place(a) ? inverse_gram_norm(a, lengths) : infinity;
}

}  // namespace foldwise::detail
