// The headers that users include have this before all else, and end with leave_library.hpp. It may come many times.

// Without these, one error says so, in place of the hundreds that the rest of the library would give.
#if (defined(_MSVC_LANG) ? _MSVC_LANG : __cplusplus) < 202002L
#error "foldwise needs C++20: compile with -std=c++20, or link foldwise::foldwise in CMake"
#elif !defined(__cpp_exceptions) && !defined(_CPPUNWIND)
#error "foldwise reports errors by exceptions: compile this file without -fno-exceptions"
#elif !defined(FOLDWISE_CAN_COMPILE)
#define FOLDWISE_CAN_COMPILE
#endif

// <windows.h> defines these unless NOMINMAX is set.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max
