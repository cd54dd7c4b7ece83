// Error: -ffinite-math-only
// Flags: -ffinite-math-only

#include <foldwise/foldwise.hpp>
