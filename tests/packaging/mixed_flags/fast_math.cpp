// Compiled with -ffast-math, this file gives the linker copies of the standard tests that are constants.
#include <cmath>

bool is_ordinary(double value) { return std::isfinite(value) && !std::isnan(value) && !std::isinf(value); }
