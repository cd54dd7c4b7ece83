// Error: x87
// Flags: -UFOLDWISE_COMPILED -mfpmath=387

#include <foldwise/linear/ridge.hpp>
