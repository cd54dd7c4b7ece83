#pragma once

#include <foldwise/detail/kernels/product.hpp>

#include "support/problems.hpp"
#include "support/test.hpp"

namespace support {

/// A product by its definition, in long double.
inline MatrixXd plain_product(fw::detail::ConstView a, fw::detail::ConstView b) {
  MatrixXd c(a.rows, b.cols);
  for (Index j = 0; j < b.cols; ++j) {
    for (Index i = 0; i < a.rows; ++i) {
      long double sum = 0;
      for (Index k = 0; k < a.cols; ++k) sum += static_cast<long double>(a(i, k)) * b(k, j);
      c(i, j) = static_cast<double>(sum);
    }
  }
  return c;
}

inline MatrixXd plain_gram(fw::detail::ConstView a) { return plain_product(a.transposed(), a); }

}  // namespace support
