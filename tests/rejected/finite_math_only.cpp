// Error: -ffinite-math-only
// Flags: -UFOLDWISE_COMPILED -ffinite-math-only

#include <foldwise/core/concepts.hpp>
