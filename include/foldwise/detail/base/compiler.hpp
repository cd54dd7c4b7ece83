#pragma once

#if defined(FOLDWISE_DEFINING_ENTRY_POINTS) && !defined(FOLDWISE_COMPILED)
#define FOLDWISE_COMPILED
#endif

// With FOLDWISE_COMPILED, headers only declare their entry points, and compiled.ipp defines them once. The arithmetic
// is then all in there, so the flags of the other files do not matter to it.
#if !defined(FOLDWISE_COMPILED) || defined(FOLDWISE_DEFINING_ENTRY_POINTS)

// These flags let the compiler delete checks for NaN and cancel the error terms of doubled precision.
#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(_M_FP_FAST) || \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "foldwise cannot use -ffast-math or -ffinite-math-only: add -fno-fast-math here, or link foldwise::compiled"
#endif

// The x87 unit rounds intermediate results to 80 bits and then again to 64, which spoils those error terms too.
#if defined(__FLT_EVAL_METHOD__) && (__FLT_EVAL_METHOD__ == 2 || __FLT_EVAL_METHOD__ == -1) && !defined(__FAST_MATH__)
#error "foldwise cannot use x87 arithmetic, which rounds twice: compile with -msse2 -mfpmath=sse"
#endif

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

// FOLDWISE_ENTRY marks the definition, in an .ipp file, of a function that a header declares.
#if defined(FOLDWISE_COMPILED)
#define FOLDWISE_ENTRY FOLDWISE_OUT_OF_LINE
#else
#define FOLDWISE_ENTRY FOLDWISE_OUT_OF_LINE inline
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
