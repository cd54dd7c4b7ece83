#pragma once

// These flags let the compiler delete checks for NaN and cancel the error terms of doubled precision.
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(_M_FP_FAST) || \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "foldwise needs IEEE arithmetic: undo -ffast-math or -ffinite-math-only here, with -fno-fast-math"
#endif

// FOLDWISE_OUT_OF_LINE marks a helper with many callers: a copy in each would cost compile time and gain nothing.
#if defined(__clang__)
#define FOLDWISE_OUT_OF_LINE __attribute__((noinline))
#elif defined(__GNUC__)
#define FOLDWISE_OUT_OF_LINE __attribute__((noinline, noclone))
#else
#define FOLDWISE_OUT_OF_LINE
#endif

#if defined(__GNUC__)
#define FOLDWISE_INLINE __attribute__((always_inline))
#define FOLDWISE_UNROLL _Pragma("GCC unroll 12")
#define FOLDWISE_NO_UNROLL _Pragma("GCC unroll 1")
#define FOLDWISE_PREFETCH(address) __builtin_prefetch(address)
#else
#define FOLDWISE_INLINE
#define FOLDWISE_UNROLL
#define FOLDWISE_NO_UNROLL
#define FOLDWISE_PREFETCH(address) static_cast<void>(address)
#endif
