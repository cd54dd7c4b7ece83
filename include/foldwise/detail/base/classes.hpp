#pragma once

#include <foldwise/detail/base/arrays.hpp>
#include <string_view>

namespace foldwise::detail {

/// Distinct class labels, in ascending order.
class Classes {
 public:
  static constexpr Index most = 10'000;

  Classes() = default;
  Classes(std::string_view caller, std::string_view name, std::span<const double> labels) {
    include(caller, name, labels);
  }

  void include(std::string_view caller, std::string_view name, std::span<const double> labels) {
    for (Index i = 0; i < std::ssize(labels); ++i) include(caller, name, i, at(labels, i));
  }

  /// `label` is element `row` of the argument `name`.
  void include(std::string_view caller, std::string_view name, Index row, double label) {
    if (find(label) < 0) insert(caller, name, row, label);
  }

  [[nodiscard]] Index size() const { return std::ssize(labels_); }
  [[nodiscard]] int label(Index position) const { return static_cast<int>(at(labels_, position)); }

  /// The position of a label, or -1.
  [[nodiscard]] Index find(double label) const {
    if (size() > 16) {
      const auto place = std::lower_bound(labels_.begin(), labels_.end(), label);
      return place != labels_.end() && *place == label ? place - labels_.begin() : -1;
    }
    Index position = -1;  // with no branch on the label, which could not be predicted
    for (Index k = 0; k < size(); ++k) position += at(labels_, k) == label ? k + 1 : 0;
    return position;
  }

  [[nodiscard]] Eigen::VectorXi vector() const;

  friend bool operator==(const Classes&, const Classes&) = default;

 private:
  void insert(std::string_view caller, std::string_view name, Index row, double label);

  std::vector<double> labels_;
};

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/base/classes.ipp>
#endif
