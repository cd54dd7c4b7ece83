// Error: -ffast-math
// Flags: -ffast-math

#include <foldwise/foldwise.hpp>
