// The runner for Catch2 2, compiled here so that it matches the standard library in use. Catch2 3 brings its own.

#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
