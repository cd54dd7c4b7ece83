#pragma once

#include <foldwise/core/types.hpp>

namespace foldwise {

/// What `save` writes and `load` accepts.
struct ModelFile {
  static constexpr Index version = 1;
  static constexpr Index most_bytes = Index{1} << 28;
  /// Of arrays and objects inside each other.
  static constexpr Index most_depth = 100;
  /// Over all the polynomial steps of a file, which take far more memory than text.
  static constexpr Index most_polynomial_columns = 20'000'000;
};

}  // namespace foldwise
