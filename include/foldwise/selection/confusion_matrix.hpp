#pragma once

#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/base/classes.hpp>
#include <foldwise/selection/metrics.hpp>
#include <ostream>

namespace foldwise {

/// How often each true class was taken for each class. It prints as a table.
class ConfusionMatrix {
 public:
  ConfusionMatrix(const Eigen::VectorXd& y, const Eigen::VectorXd& predictions) {
    constexpr const char* caller = "confusion_matrix";
    detail::check_scored(caller, y, predictions, 1, nullptr);
    classes_.include(caller, "y", detail::as_span(y));
    classes_.include(caller, "predictions", detail::as_span(predictions));
    counts_.resize(classes_.size(), classes_.size());
    std::fill_n(counts_.data(), counts_.size(), 0);
    for (Index i = 0; i < y.size(); ++i) ++counts_(classes_.find(y[i]), classes_.find(predictions[i]));
  }

  /// Those in y or in the predictions, in ascending order.
  [[nodiscard]] Eigen::VectorXi classes() const { return classes_.vector(); }
  /// A row for each true class, and a column for each predicted class.
  [[nodiscard]] const Eigen::MatrixXi& counts() const& { return counts_; }
  [[nodiscard]] Eigen::MatrixXi counts() const&& { return counts_; }

  friend std::ostream& operator<<(std::ostream& stream, const ConfusionMatrix& matrix) {
    std::vector<detail::TextRow> rows{{"true \\ predicted"}};
    for (Index k = 0; k < matrix.classes_.size(); ++k) {
      rows[0].push_back(detail::join({matrix.classes_.label(k)}));
      detail::TextRow& row = rows.emplace_back(1, detail::join({matrix.classes_.label(k)}));
      for (Index l = 0; l < matrix.classes_.size(); ++l) row.push_back(detail::join({matrix.counts_(k, l)}));
    }
    return stream << detail::format_table(rows, 1);
  }

 private:
  detail::Classes classes_;
  Eigen::MatrixXi counts_;
};

template <VectorData Y, VectorData P>
[[nodiscard]] ConfusionMatrix confusion_matrix(const Y& y, const P& predictions) {
  return {detail::as_targets(y), detail::as_targets(predictions)};
}

}  // namespace foldwise
