// Gives back the macros that enter_library.hpp has hidden.

#pragma pop_macro("min")
#pragma pop_macro("max")
