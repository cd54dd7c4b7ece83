#pragma once

#include <foldwise/core/types.hpp>
#include <utility>

namespace foldwise::detail {

/// Estimators are handed doubles, which hides that the values were once rounded to float, and so which columns are
/// collinear up to that rounding. While this lives, fits on the calling thread know it of one such copy.
class WidenedCopy {
 public:
  /// `spacing` is the epsilon of the original's scalar type. Only a `MatrixXd` can be such a copy.
  template <class Matrix>
  WidenedCopy([[maybe_unused]] const Matrix& copy, double spacing)
      : precision_(spacing), outer_(std::exchange(innermost(), this)) {
    if constexpr (std::same_as<Matrix, MatrixXd>) values_ = copy.data();
  }
  WidenedCopy(const WidenedCopy&) = delete;
  WidenedCopy& operator=(const WidenedCopy&) = delete;
  ~WidenedCopy() { innermost() = outer_; }

  /// Of the matrix whose values start here: its scalar's `own`, unless it is a known copy.
  static double precision_of(const void* values, double own) {
    for (const WidenedCopy* known = innermost(); known != nullptr; known = known->outer_) {
      if (known->values_ == values) own = std::max(own, known->precision_);
    }
    return own;
  }

 private:
  static const WidenedCopy*& innermost() {
    thread_local const WidenedCopy* copy = nullptr;
    return copy;
  }

  const void* values_ = nullptr;
  double precision_;
  const WidenedCopy* outer_;
};

}  // namespace foldwise::detail
