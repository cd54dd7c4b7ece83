#pragma once

#include <ostream>
#include <string>
#include <utility>
#include <vector>

namespace foldwise {

/// The outcome of `check_estimator`. It is true if nothing failed, and prints as a list.
class EstimatorReport {
 public:
  struct Check {
    std::string name;
    std::string problem;  ///< Empty if it passed.
  };

  explicit EstimatorReport(std::vector<Check> checks) : checks_(std::move(checks)) {}

  /// Only those that apply to the estimator.
  [[nodiscard]] std::vector<Check> checks() const { return checks_; }
  [[nodiscard]] std::vector<Check> failures() const {
    std::vector<Check> failed = checks_;
    std::erase_if(failed, [](const Check& check) { return check.problem.empty(); });
    return failed;
  }
  [[nodiscard]] bool passed() const { return failures().empty(); }
  explicit operator bool() const { return passed(); }

  friend std::ostream& operator<<(std::ostream& stream, const EstimatorReport& report) {
    for (const Check& check : report.checks_) {
      stream << (check.problem.empty() ? "passed: " + check.name : "FAILED: " + check.name + ": " + check.problem)
             << '\n';
    }
    return stream;
  }

 private:
  std::vector<Check> checks_;
};

}  // namespace foldwise
