#include <foldwise/foldwise.hpp>
#include <sstream>

#include "support/problems.hpp"
#include "support/test.hpp"

namespace progress_bar_test {

using namespace support;

TEST_CASE("The bar shows the share done and the time left") {
  CHECK(fw::ProgressBar::text({.done = 10, .total = 50}, 3) == "[######........................] 20%, 12 s left");
  CHECK(fw::ProgressBar::text({.done = 1, .total = 11}, 60).ends_with("9%, 10 min left"));
  CHECK(fw::ProgressBar::text({.done = 0, .total = 5}, 60).ends_with("] 0%"));
}

TEST_CASE("The bar stays quiet on a short job, and erases itself after a long one") {
  const auto output = [](double quiet_seconds) {
    std::ostringstream stream;
    fw::ProgressBar bar(stream, quiet_seconds);
    CHECK(bar({.done = 0, .total = 2}));
    CHECK(bar({.done = 2, .total = 2}));
    return stream.str();
  };
  CHECK(output(1e6).empty());
  CHECK(output(0) == "[..............................] 0%\r" + std::string(35, ' ') + "\r");
}

}  // namespace progress_bar_test
