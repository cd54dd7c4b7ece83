#pragma once

// The header that every test includes. It serves Catch2 2 and 3; the build says which one it found.

#if FOLDWISE_CATCH2_VERSION >= 3
#include <catch2/catch_template_test_macros.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <catch2/generators/catch_generators_range.hpp>
#include <catch2/matchers/catch_matchers_floating_point.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <foldwise/foldwise.hpp>

namespace fw = foldwise;
