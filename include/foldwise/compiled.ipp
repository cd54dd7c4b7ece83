// The compiled part of foldwise, for builds without CMake. Include this in one source file of its own, and define
// FOLDWISE_COMPILED in every file that includes foldwise.
#include <foldwise/detail/compiled/features.cpp>
#include <foldwise/detail/compiled/foundations.cpp>
#include <foldwise/detail/compiled/io.cpp>
#include <foldwise/detail/compiled/search.cpp>
#include <foldwise/detail/compiled/solvers.cpp>
