#pragma once

#include <foldwise/detail/base/arrays.hpp>
#include <foldwise/detail/kernels/simd.hpp>

// Operations on contiguous runs of `size` doubles.
namespace foldwise::detail {

FOLDWISE_OUT_OF_LINE inline double dot(const double* x, const double* y, Index size) {
  return sum_packs(size, [=]<class P>(const P& sum, Index i)
                             FOLDWISE_INLINE { return sum.plus_product(P::load(x + i), P::load(y + i)); });
}

inline double dot(const VectorXd& x, const VectorXd& y) { return dot(x.data(), y.data(), x.size()); }
inline double norm(const double* x, Index size) { return std::sqrt(dot(x, x, size)); }
inline double norm(const VectorXd& x) { return norm(x.data(), x.size()); }

/// (x - origin) . weights
FOLDWISE_OUT_OF_LINE inline double shifted_dot(const double* x, double origin, const double* weights, Index size) {
  return sum_packs(size, [=]<class P>(const P& sum, Index i) FOLDWISE_INLINE {
    return sum.plus_product(P::load(x + i) - P::all(origin), P::load(weights + i));
  });
}

/// y += factor x
FOLDWISE_OUT_OF_LINE inline void add_scaled(double* y, double factor, const double* x, Index size) {
  for_each_pack(size, [=]<class P>(Index i) FOLDWISE_INLINE {
    P::load(y + i).plus_product(P::all(factor), P::load(x + i)).store(y + i);
  });
}

inline void add_scaled(VectorXd& y, double factor, const VectorXd& x) {
  add_scaled(y.data(), factor, x.data(), y.size());
}

/// y += the combination of four runs that are `step` apart. Four streams draw more from memory than one.
FOLDWISE_OUT_OF_LINE inline void add_four_scaled(double* y, const std::array<double, 4>& factors, const double* x,
                                                 Index step, Index size) {
  for_each_pack(size, [=, a = factors[0], b = factors[1], c = factors[2],
                       d = factors[3]]<class P>(Index i) FOLDWISE_INLINE {
    const P sum = P::load(y + i).plus_product(P::all(a), P::load(x + i)).plus_product(P::all(b), P::load(x + step + i));
    sum.plus_product(P::all(c), P::load(x + 2 * step + i))
        .plus_product(P::all(d), P::load(x + 3 * step + i))
        .store(y + i);
  });
}

/// result = factor x; the two may be the same run.
FOLDWISE_OUT_OF_LINE inline void set_scaled(double* result, double factor, const double* x, Index size) {
  for_each_pack(size, [=]<class P>(Index i) FOLDWISE_INLINE { (P::all(factor) * P::load(x + i)).store(result + i); });
}

/// result = x y, element by element; the runs may be the same.
FOLDWISE_OUT_OF_LINE inline void set_products(double* result, const double* x, const double* y, Index size) {
  for_each_pack(size, [=]<class P>(Index i) FOLDWISE_INLINE { (P::load(x + i) * P::load(y + i)).store(result + i); });
}

/// x = ((x - origin) - offset) scale row_scales. Subtracting in two steps keeps the digits of `offset`.
FOLDWISE_OUT_OF_LINE inline void recentre(double* x, double origin, double offset, double scale,
                                          const double* row_scales, Index size) {
  for_each_pack(size, [=]<class P>(Index i) FOLDWISE_INLINE {
    ((P::load(x + i) - P::all(origin) - P::all(offset)) * (P::all(scale) * P::load(row_scales + i))).store(x + i);
  });
}

/// x = (x + before) scale + after
FOLDWISE_OUT_OF_LINE inline void shift_and_scale(double* x, double before, double scale, double after, Index size) {
  for_each_pack(size, [=]<class P>(Index i) FOLDWISE_INLINE {
    P::all(after).plus_product(P::load(x + i) + P::all(before), P::all(scale)).store(x + i);
  });
}

FOLDWISE_OUT_OF_LINE inline bool all_finite(const double* x, Index size) {
  return sum_packs(size, [=]<class P>(const P& sum, Index i)
                             FOLDWISE_INLINE { return sum.plus_product(P::load(x + i), P::all(0)); }) == 0;
}

/// The plane rotation (x, y) -> (c x + s y, c y - s x).
struct Rotation {
  double c = 1;
  double s = 0;

  /// The rotation that takes (x, y) to (length, 0), which it leaves in them.
  static Rotation eliminating(double& x, double& y) {
    const double length = std::sqrt(x * x + y * y);
    const Rotation rotation = length > 0 ? Rotation{x / length, y / length} : Rotation{};
    x = length;
    y = 0;
    return rotation;
  }

  void apply(double& x, double& y) const {
    const double rotated_x = c * x + s * y;
    y = c * y - s * x;
    x = rotated_x;
  }
};

}  // namespace foldwise::detail
