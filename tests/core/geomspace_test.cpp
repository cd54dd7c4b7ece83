#include <foldwise/core/geomspace.hpp>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/problems.hpp"

namespace geomspace_test {

using namespace support;

TEST_CASE("geomspace has a constant ratio and exact ends, in either direction") {
  CHECK(entrywise_error(fw::geomspace(1e-2, 1e2, 5), vector_of({0.01, 0.1, 1, 10, 100})) < 1e-15);
  CHECK(entrywise_error(fw::geomspace(24, 3, 4), vector_of({24, 12, 6, 3})) < 1e-15);
  CHECK(identical(fw::geomspace(0.3, 0.7, 2), vector_of({0.3, 0.7})));
  CHECK(identical(fw::geomspace(0.3, 0.7, 1), vector_of({0.3})));
  check_rejects([] { return fw::geomspace(0, 1, 5); }, {"geomspace: first is 0"});
  check_rejects([] { return fw::geomspace(1, 2, 0); }, {"geomspace: count is 0"});
}

}  // namespace geomspace_test
