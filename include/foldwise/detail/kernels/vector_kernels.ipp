#include <foldwise/detail/kernels/simd.hpp>
#include <foldwise/detail/kernels/vector_kernels.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY double dot(const double* x, const double* y, Index size) {
  return sum_packs(size, [=]<class P>(const P& sum, Index i)
                             FOLDWISE_INLINE { return sum.plus_product(P::load(x + i), P::load(y + i)); });
}

FOLDWISE_ENTRY double shifted_dot(const double* x, double origin, const double* weights, Index size) {
  return sum_packs(size, [=]<class P>(const P& sum, Index i) FOLDWISE_INLINE {
    return sum.plus_product(P::load(x + i) - P::all(origin), P::load(weights + i));
  });
}

FOLDWISE_ENTRY double shifted_squares(const double* x, double origin, const double* weights, Index size) {
  return sum_packs(size, [=]<class P>(const P& sum, Index i) FOLDWISE_INLINE {
    const P shifted = P::load(x + i) - P::all(origin);
    return sum.plus_product(shifted * shifted, P::load(weights + i));
  });
}

FOLDWISE_ENTRY void add_scaled(double* y, double factor, const double* x, Index size) {
  for_each_pack(size, [=]<class P>(Index i) FOLDWISE_INLINE {
    P::load(y + i).plus_product(P::all(factor), P::load(x + i)).store(y + i);
  });
}

FOLDWISE_ENTRY void set_scaled(double* result, double factor, const double* x, Index size) {
  for_each_pack(size, [=]<class P>(Index i) FOLDWISE_INLINE { (P::all(factor) * P::load(x + i)).store(result + i); });
}

FOLDWISE_ENTRY void set_products(double* result, const double* x, const double* y, Index size) {
  for_each_pack(size, [=]<class P>(Index i) FOLDWISE_INLINE { (P::load(x + i) * P::load(y + i)).store(result + i); });
}

FOLDWISE_ENTRY void recentre(double* x, double origin, double offset, double scale, const double* row_scales,
                             Index size) {
  for_each_pack(size, [=]<class P>(Index i) FOLDWISE_INLINE {
    ((P::load(x + i) - P::all(origin) - P::all(offset)) * (P::all(scale) * P::load(row_scales + i))).store(x + i);
  });
}

FOLDWISE_ENTRY void shift_and_scale(double* x, double before, double scale, double after, Index size) {
  for_each_pack(size, [=]<class P>(Index i) FOLDWISE_INLINE {
    P::all(after).plus_product(P::load(x + i) + P::all(before), P::all(scale)).store(x + i);
  });
}

FOLDWISE_ENTRY Index replace_nans(double* x, double value, Index size) {
  // The compiler vectorises this loop for each instruction set.
  return with_packs([=]<class P>() FOLDWISE_INLINE {
    Index count = 0;
    for (Index i = 0; i < size; ++i) {
      const bool is_gap = is_nan(x[i]);
      count += is_gap ? 1 : 0;
      x[i] = is_gap ? value : x[i];
    }
    return count;
  });
}

FOLDWISE_ENTRY bool all_finite(const double* x, Index size) {
  return sum_packs(size, [=]<class P>(const P& sum, Index i)
                             FOLDWISE_INLINE { return sum.plus_product(P::load(x + i), P::all(0)); }) == 0;
}

}  // namespace foldwise::detail
