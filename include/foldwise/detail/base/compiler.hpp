#pragma once

// These flags let the compiler delete checks for NaN and cancel the error terms of doubled precision.
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(_M_FP_FAST) || \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "foldwise needs IEEE arithmetic: undo -ffast-math or -ffinite-math-only here, with -fno-fast-math"
#endif

// The x87 unit rounds intermediate results to 80 bits and then again to 64, which spoils those error terms too.
#if defined(__FLT_EVAL_METHOD__) && (__FLT_EVAL_METHOD__ == 2 || __FLT_EVAL_METHOD__ == -1) && !defined(__FAST_MATH__)
#error "foldwise cannot use x87 arithmetic, which rounds twice: compile with -msse2 -mfpmath=sse"
#endif

// These switches change what Eigen::MatrixXd means.
#if defined(EIGEN_DEFAULT_TO_ROW_MAJOR)
#error \
    "foldwise needs a column-major Eigen::MatrixXd: remove EIGEN_DEFAULT_TO_ROW_MAJOR, and pass Eigen::RowMajor types"
#endif
#if defined(EIGEN_NO_AUTOMATIC_RESIZING)
#error "foldwise assigns matrices of other sizes: remove EIGEN_NO_AUTOMATIC_RESIZING"
#endif
#if defined(EIGEN_NO_MALLOC)
#error "foldwise fits on the heap: remove EIGEN_NO_MALLOC, or use EIGEN_RUNTIME_NO_MALLOC around predict_one"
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
