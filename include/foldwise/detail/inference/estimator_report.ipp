#include <foldwise/detail/base/compiler.hpp>
#include <foldwise/diagnostics/estimator_report.hpp>

namespace foldwise {

FOLDWISE_ENTRY std::vector<EstimatorReport::Check> EstimatorReport::failures() const {
  std::vector<Check> failed;
  for (const Check& check : checks_) {
    if (!check.problem.empty()) failed.push_back(check);
  }
  return failed;
}

FOLDWISE_ENTRY std::ostream& operator<<(std::ostream& stream, const EstimatorReport& report) {
  for (const EstimatorReport::Check& check : report.checks_) {
    stream << (check.problem.empty() ? "passed: " + check.name : "FAILED: " + check.name + ": " + check.problem)
           << '\n';
  }
  return stream;
}

}  // namespace foldwise
