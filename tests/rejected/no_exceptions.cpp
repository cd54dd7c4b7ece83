// Error: without -fno-exceptions
// Flags: -fno-exceptions

#include <foldwise/foldwise.hpp>
