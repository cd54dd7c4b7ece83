// The library compiles after the macros of Qt and of <windows.h>, and leaves them as they were.

#include <cstddef>  // The first standard header undefines min and max, so it comes before them.

#define slots
#define signals public
#define emit
#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))

#include <foldwise/foldwise.hpp>

static_assert(min(1, 2) == 1 && max(1, 2) == 2);
