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
  [[nodiscard]] std::vector<Check> failures() const;
  [[nodiscard]] bool passed() const { return failures().empty(); }
  explicit operator bool() const { return passed(); }

  friend std::ostream& operator<<(std::ostream& stream, const EstimatorReport& report);

 private:
  std::vector<Check> checks_;
};

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/inference/estimator_report.ipp>
#endif
