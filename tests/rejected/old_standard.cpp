// Error: foldwise needs C++20
// Flags: -std=c++17

#include <foldwise/foldwise.hpp>
