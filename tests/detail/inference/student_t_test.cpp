#include <foldwise/detail/inference/student_t.hpp>

#include "support/compare.hpp"
#include "support/test.hpp"

namespace student_t_test {

using fw::detail::critical_t;
using fw::detail::two_sided_p;
using support::relative_error;

TEST_CASE("Tail probabilities match the closed forms for 1 and 2 degrees of freedom") {
  const double t = GENERATE(1e-6, 0.4, 1.0, 3.0, 50.0);
  CHECK(relative_error(two_sided_p(t, 1), 2 * std::atan(1 / t) / std::numbers::pi) < 1e-13);
  CHECK(relative_error(two_sided_p(-t, 2), 2 / (2 + t * t + t * std::sqrt(2 + t * t))) < 1e-13);
  CHECK(two_sided_p(0, 5) == 1);
}

TEST_CASE("Tail probabilities and critical values match R's pt and qt") {
  CHECK(relative_error(two_sided_p(2.5, 7), 4.09922185857529e-02) < 1e-13);
  CHECK(relative_error(two_sided_p(0.3, 3), 7.83763292039919e-01) < 1e-13);
  CHECK(relative_error(two_sided_p(40, 30), 1.37260451944064e-27) < 1e-13);
  CHECK(relative_error(two_sided_p(2, 1e6), 4.55005338513192e-02) < 1e-9);
  CHECK(relative_error(critical_t(0.95, 10), 2.22813885198627) < 1e-13);
  CHECK(relative_error(critical_t(0.99, 1e5), 2.57587846990837) < 1e-10);
}

}  // namespace student_t_test
