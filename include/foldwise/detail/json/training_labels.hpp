#pragma once

#include <foldwise/detail/json/node.hpp>

// The labels of training rows, which no prediction needs, and which a file holds only if it has room for all of them.
namespace foldwise::detail::json {

/// While it lives, the training labels that this thread writes are measured and left out. It is not an argument of the
/// codecs because it must also reach the models that a user's `to_json` writes.
class OmittedLabels {
 public:
  OmittedLabels() : outer_(std::exchange(active(), this)) {}
  OmittedLabels(const OmittedLabels&) = delete;
  OmittedLabels& operator=(const OmittedLabels&) = delete;
  ~OmittedLabels() { active() = outer_; }

  /// What they would have added to the file.
  [[nodiscard]] Index bytes() const { return bytes_; }

  /// The array of `labels`, which are not negative, or an empty one while they are being left out.
  static Json array_or_empty(const Eigen::VectorXi& labels) {
    if (active() == nullptr || labels.size() == 0) return array_of(labels);
    Index characters = labels.size() - 1;  // the commas
    for (const int label : labels) {
      ++characters;
      for (int rest = label / 10; rest > 0; rest /= 10) ++characters;
    }
    active()->bytes_ += characters;
    return Json::array();
  }

 private:
  static OmittedLabels*& active() {
    thread_local OmittedLabels* innermost = nullptr;
    return innermost;
  }

  OmittedLabels* outer_;
  Index bytes_ = 0;
};

}  // namespace foldwise::detail::json
