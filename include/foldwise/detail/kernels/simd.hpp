#pragma once

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <foldwise/core/types.hpp>
#include <string_view>

// Each kernel is written once, on a pack of doubles, and compiled for every instruction set below. The widest that
// the processor supports is chosen at run time, so speed does not depend on the consumer's flags.

// Compilers without vector types leave vectorisation to Eigen. Tests define FOLDWISE_EIGEN_KERNELS to get the same.
#if !defined(__GNUC__)
#define FOLDWISE_EIGEN_KERNELS
#endif

// On Windows, g++ does not align the stack for wide vectors.
#if !defined(FOLDWISE_EIGEN_KERNELS) && defined(__x86_64__) && !defined(_WIN32)
#define FOLDWISE_X86_KERNELS
#endif

namespace foldwise::detail {

#if defined(__FP_FAST_FMA) || defined(__FMA__) || defined(__ARM_FEATURE_FMA)
inline constexpr bool compiled_with_fma = true;
#else
inline constexpr bool compiled_with_fma = false;
#endif

inline void broadcast(double value, double& lanes) { lanes = value; }

#if defined(FOLDWISE_EIGEN_KERNELS)
using TwoDoubles = Eigen::Array<double, 2, 1, Eigen::DontAlign>;
inline void broadcast(double value, TwoDoubles& lanes) { lanes.setConstant(value); }
#else
using TwoDoubles = double __attribute__((vector_size(16)));
inline void broadcast(double value, TwoDoubles& lanes) { lanes = value - TwoDoubles{}; }
#endif

#if defined(FOLDWISE_X86_KERNELS)
using FourDoubles = double __attribute__((vector_size(32)));
using EightDoubles = double __attribute__((vector_size(64)));

// Without their own targets, g++ would assemble these lane by lane.
__attribute__((target("avx2"))) inline void broadcast(double value, FourDoubles& lanes) {
  lanes = value - FourDoubles{};
}
__attribute__((target("avx512f"))) inline void broadcast(double value, EightDoubles& lanes) {
  lanes = value - EightDoubles{};
}
#endif

/// `Width` doubles, held in `Lanes`: a double, an Eigen array or a compiler vector.
template <class Lanes, Index Width, bool HasFma>
struct Pack {
  static constexpr Index width = Width;
  static constexpr bool has_fma = HasFma;
  using Single = Pack<double, 1, HasFma>;
#if defined(FOLDWISE_X86_KERNELS)
  using UpToFour = std::conditional_t<(Width > 4), Pack<FourDoubles, 4, HasFma>, Pack>;
#else
  using UpToFour = Pack;
#endif

  Lanes lanes;

  FOLDWISE_INLINE static Pack load(const double* from) {
    Pack pack;
    std::memcpy(static_cast<void*>(&pack.lanes), from, sizeof(Lanes));
    return pack;
  }
  FOLDWISE_INLINE static Pack gather(const double* from, Index step) {
    Pack pack = all(*from);
    if constexpr (Width > 1) {
      FOLDWISE_UNROLL for (Index i = 1; i < Width; ++i) pack.lanes[i] = from[i * step];
    }
    return pack;
  }
  FOLDWISE_INLINE void store(double* to) const { std::memcpy(to, static_cast<const void*>(&lanes), sizeof(Lanes)); }

  FOLDWISE_INLINE static Pack all(double value) {
    Pack pack;
    broadcast(value, pack.lanes);
    return pack;
  }

  FOLDWISE_INLINE Pack operator+(const Pack& other) const { return {lanes + other.lanes}; }
  FOLDWISE_INLINE Pack operator-(const Pack& other) const { return {lanes - other.lanes}; }
  FOLDWISE_INLINE Pack operator*(const Pack& other) const { return {lanes * other.lanes}; }

  FOLDWISE_INLINE Pack operator/(const Pack& other) const { return {lanes / other.lanes}; }

  /// this + a b. One expression, so that compilers fuse it where they can.
  [[nodiscard]] FOLDWISE_INLINE Pack plus_product(const Pack& a, const Pack& b) const {
    return {a.lanes * b.lanes + lanes};
  }

  /// this + a b, rounded once.
  [[nodiscard]] FOLDWISE_INLINE Pack plus_exact_product(const Pack& a, const Pack& b) const {
    if constexpr (Width == 1) {
      return {std::fma(a.lanes, b.lanes, lanes)};
    } else {
      Pack result = *this;
      FOLDWISE_UNROLL for (Index i = 0; i < Width; ++i) result.lanes[i] = std::fma(a.lanes[i], b.lanes[i], lanes[i]);
      return result;
    }
  }

  /// The powers of two whose exponent fields are the low bits of this.
  [[nodiscard]] FOLDWISE_INLINE Pack low_bits_as_exponent() const {
    std::uint64_t bits[Width];  // NOLINT(*-avoid-c-arrays): must be plain to stay in registers
    std::memcpy(&bits[0], static_cast<const void*>(&lanes), sizeof(Lanes));
    FOLDWISE_UNROLL for (Index i = 0; i < Width; ++i) bits[i] <<= 52U;
    Pack result;
    std::memcpy(static_cast<void*>(&result.lanes), &bits[0], sizeof(Lanes));
    return result;
  }

  [[nodiscard]] FOLDWISE_INLINE double operator[](Index lane) const {
    if constexpr (Width == 1) {
      return lanes;
    } else {
      return lanes[lane];
    }
  }

  [[nodiscard]] FOLDWISE_INLINE double sum() const {
    if constexpr (Width == 1) {
      return lanes;
    } else {
      double total = lanes[0] + lanes[1];
      FOLDWISE_UNROLL for (Index i = 2; i < Width; i += 2) total += lanes[i] + lanes[i + 1];
      return total;
    }
  }
};

using PortablePack = Pack<TwoDoubles, 2, compiled_with_fma>;

enum class Kernel : std::uint8_t { portable, avx2, avx512 };

/// The widest kernel that the processor supports, unless the environment variable FOLDWISE_KERNEL asks for "avx2" or
/// "portable".
FOLDWISE_OUT_OF_LINE inline Kernel choose_kernel() {
#if defined(FOLDWISE_X86_KERNELS)
  const char* variable = std::getenv("FOLDWISE_KERNEL");  // NOLINT(concurrency-mt-unsafe): we never set one
  const std::string_view wish = variable != nullptr ? variable : "";
  __builtin_cpu_init();
  if (wish != "portable" && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return wish != "avx2" && __builtin_cpu_supports("avx512f") ? Kernel::avx512 : Kernel::avx2;
#endif
  return Kernel::portable;
}

/// It is chosen once for the life of the process.
inline Kernel widest_kernel() {
  static const Kernel kernel = choose_kernel();
  return kernel;
}

#if defined(FOLDWISE_X86_KERNELS)
template <class Body>
__attribute__((target("avx2,fma"))) auto run_avx2(Body body) {
  return body.template operator()<Pack<FourDoubles, 4, true>>();
}

template <class Body>
__attribute__((target("avx512f,avx2,fma"))) auto run_avx512(Body body) {
  return body.template operator()<Pack<EightDoubles, 8, true>>();
}
#endif

template <class Body>
FOLDWISE_OUT_OF_LINE auto run_portable(Body body) {
  return body.template operator()<PortablePack>();
}

/// Calls `body.operator()<P>()` with the widest kernel's pack. The body, and whatever it calls with a pack, must be
/// `FOLDWISE_INLINE`: only inlining gives it the instruction set.
template <class Body>
auto with_packs(const Body& body) {
#if defined(FOLDWISE_X86_KERNELS)
  const Kernel kernel = widest_kernel();
  if (kernel == Kernel::avx2) return run_avx2(body);
  if (kernel == Kernel::avx512) return run_avx512(body);
#endif
  return run_portable(body);
}

/// Calls `step.operator()<P>(i)` on whole packs of [0, size), and then on single doubles.
template <class Step>
void for_each_pack(Index size, const Step& step) {
  with_packs([size, step]<class P>() FOLDWISE_INLINE {
    Index i = 0;
    for (; i + P::width <= size; i += P::width) step.template operator()<P>(i);
    FOLDWISE_NO_UNROLL for (; i < size; ++i) step.template operator()<typename P::Single>(i);
  });
}

/// Sums over [0, size), where `add(sum, i)` returns the pack `sum` plus the terms from `i` on.
template <class Add>
double sum_packs(Index size, const Add& add) {
  return with_packs([size, add]<class P>() FOLDWISE_INLINE {
    P a = P::all(0);
    P b = a;
    P c = a;
    P d = a;
    Index i = 0;
    for (; i + 4 * P::width <= size; i += 4 * P::width) {
      a = add(a, i);
      b = add(b, i + P::width);
      c = add(c, i + 2 * P::width);
      d = add(d, i + 3 * P::width);
    }
    FOLDWISE_NO_UNROLL for (; i + P::width <= size; i += P::width) a = add(a, i);
    auto rest = P::Single::all(0);
    FOLDWISE_NO_UNROLL for (; i < size; ++i) rest = add(rest, i);
    return ((a + b) + (c + d)).sum() + rest.sum();
  });
}

}  // namespace foldwise::detail
