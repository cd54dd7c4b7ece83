#pragma once

#include <foldwise/detail/base/arrays.hpp>

// Operations on contiguous runs of `size` doubles.
namespace foldwise::detail {

double dot(const double* x, const double* y, Index size);

inline double dot(const VectorXd& x, const VectorXd& y) { return dot(x.data(), y.data(), x.size()); }
inline double norm(const double* x, Index size) { return std::sqrt(dot(x, x, size)); }
inline double norm(const VectorXd& x) { return norm(x.data(), x.size()); }

/// (x - origin) . weights
double shifted_dot(const double* x, double origin, const double* weights, Index size);

/// (x - origin)^2 . weights
double shifted_squares(const double* x, double origin, const double* weights, Index size);

/// y += factor x
void add_scaled(double* y, double factor, const double* x, Index size);

inline void add_scaled(VectorXd& y, double factor, const VectorXd& x) {
  add_scaled(y.data(), factor, x.data(), y.size());
}

/// result = factor x; the two may be the same run.
void set_scaled(double* result, double factor, const double* x, Index size);

/// result = x y, element by element; the runs may be the same.
void set_products(double* result, const double* x, const double* y, Index size);

/// x = ((x - origin) - offset) scale row_scales. Subtracting in two steps keeps the digits of `offset`.
void recentre(double* x, double origin, double offset, double scale, const double* row_scales, Index size);

/// x = (x + before) scale + after
void shift_and_scale(double* x, double before, double scale, double after, Index size);
/// Replaces each NaN by `value`, and returns how many there were.
Index replace_nans(double* x, double value, Index size);

bool all_finite(const double* x, Index size);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/kernels/vector_kernels.ipp>
#endif
