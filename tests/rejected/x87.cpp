// Error: x87
// Flags: -mfpmath=387

#include <foldwise/linear/ridge.hpp>
