// Error: -ffast-math
// Flags: -UFOLDWISE_COMPILED -ffast-math

#include <foldwise/core/concepts.hpp>
