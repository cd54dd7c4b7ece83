#pragma once

#include <foldwise/detail/kernels/simd.hpp>

namespace foldwise::detail {

/// Numbers with twice the digits of a double: in each lane of the pack `P`, the unevaluated sum high + low.
template <class P>
struct Doubled {
  P high = P::all(0);
  P low = P::all(0);

  /// a + b, without error.
  FOLDWISE_INLINE static Doubled sum(const P& a, const P& b) {
    const P rounded = a + b;
    const P b_part = rounded - a;
    return {rounded, (a - (rounded - b_part)) + (b - b_part)};
  }

  /// a b, without error.
  FOLDWISE_INLINE static Doubled product(const P& a, const P& b) {
    if constexpr (P::has_fma) {
      // Written as a b, the rounded product could be fused into a later sum and would then not be rounded.
      const P rounded = P::all(0).plus_exact_product(a, b);
      return {rounded, (P::all(0) - rounded).plus_exact_product(a, b)};
    } else {
      const P rounded = a * b;
      const Doubled x = halves(a);
      const Doubled y = halves(b);
      return {rounded, (((x.high * y.high - rounded) + x.high * y.low) + x.low * y.high) + x.low * y.low};
    }
  }

  FOLDWISE_INLINE Doubled operator+(const Doubled& other) const {
    const Doubled highs = sum(high, other.high);
    return {highs.high, highs.low + (low + other.low)};
  }

  FOLDWISE_INLINE Doubled operator*(const P& factor) const {
    const Doubled highs = product(high, factor);
    return {highs.high, highs.low.plus_product(low, factor)};
  }

  /// The same value with `high` as near to it as a double can be.
  [[nodiscard]] FOLDWISE_INLINE Doubled normalised() const { return sum(high, low); }

 private:
  /// Splits a into parts of 26 bits, whose products are exact.
  FOLDWISE_INLINE static Doubled halves(const P& a) {
    const P shifted = a * P::all(0x1p27 + 1);
    const P upper = shifted - (shifted - a);
    return {upper, a - upper};
  }
};

using Single = PortablePack::Single;
using Precise = Doubled<Single>;

inline Precise precise(double high, double low = 0) { return {{high}, {low}}; }
inline double rounded(const Precise& value) { return value.high.lanes + value.low.lanes; }

/// Whether the compiler has left the error terms alone. Some flags that reorder sums define no macro to refuse.
inline bool doubled_precision_works() {
  const volatile double one = 1;
  const volatile double tiny = 0x1p-80;
  return Precise::sum({one}, {tiny}).low.lanes == tiny;
}

/// (high, low) += factor x
FOLDWISE_OUT_OF_LINE inline void add_scaled_precisely(double* high, double* low, const Precise& factor, const double* x,
                                                      Index size) {
  for_each_pack(size, [=, a = factor.high.lanes, b = factor.low.lanes]<class P>(Index i) FOLDWISE_INLINE {
    const auto total =
        Doubled<P>{P::load(high + i), P::load(low + i)} + Doubled<P>{P::all(a), P::all(b)} * P::load(x + i);
    total.high.store(high + i);
    total.low.store(low + i);
  });
}

/// (high, low) . x
inline Precise dot_precisely(const double* high, const double* low, const double* x, Index size) {
  return with_packs([=]<class P>() FOLDWISE_INLINE {
    Doubled<P> lanes;
    Index i = 0;
    for (; i + P::width <= size; i += P::width)
      lanes = lanes + Doubled<P>{P::load(high + i), P::load(low + i)} * P::load(x + i);
    using Q = typename P::Single;
    Doubled<Q> total;
    FOLDWISE_NO_UNROLL for (; i < size; ++i) total = total + Doubled<Q>{{high[i]}, {low[i]}} * Q{x[i]};
    FOLDWISE_NO_UNROLL for (Index lane = 0; lane < P::width; ++lane) total =
        total + Doubled<Q>{{lanes.high[lane]}, {lanes.low[lane]}};
    return precise(total.high.lanes, total.low.lanes);
  });
}

}  // namespace foldwise::detail
