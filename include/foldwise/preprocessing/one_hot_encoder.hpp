#pragma once

#include <foldwise/detail/features/mapped_step.hpp>

namespace foldwise {

/// A fitted `OneHotEncoder`.
class OneHotEncoding : public detail::MappedStep {
 public:
  using fast_paths_of = OneHotEncoding;
  static constexpr bool accepts_missing = true;

  /// How one column of X is encoded.
  struct Category {
    /// The codes that have a column of their own, before `drop_first`. They ascend, and NaN is the last.
    std::vector<double> levels = {};
    /// Whether one more column follows, for the rare levels and those that were not seen.
    bool has_rare = false;
  };

  /// The arguments are the accessors' values.
  explicit OneHotEncoding(std::vector<Category> categories, bool drop_first = false)
      : OneHotEncoding(std::move(categories), drop_first, {}, 1) {}

  [[nodiscard]] const std::vector<Category>& categories() const& { return categories_; }
  [[nodiscard]] std::vector<Category> categories() const&& { return categories_; }
  [[nodiscard]] bool drop_first() const { return drop_first_; }

 private:
  friend struct OneHotEncoder;

  OneHotEncoding(std::vector<Category> categories, bool drop_first, std::vector<detail::LevelCounts> training,
                 Index min_count);

  std::vector<Category> categories_;
  bool drop_first_;
};

/// Turns each column of whole-number codes into a column of zeros and ones for each level that the training rows have,
/// in ascending order. NaN is a level too, and the last. A level that they do not have gives zeros.
struct OneHotEncoder {
  /// Leaves out each category's first column, so that its level is the reference for the others.
  bool drop_first = false;
  /// Levels with fewer training rows share a last column, which then takes unseen levels too. A row counts as its
  /// weight, but at least once.
  Index min_count = 1;

  /// After X come the targets, which are ignored, and `Weights`. Both are optional.
  template <DenseData X, class... Rest>
    requires detail::TargetsAndWeights<Rest...>
  [[nodiscard]] OneHotEncoding fit(const X& x, const Rest&... rest) const {
    return detail::fit_alone("OneHotEncoder::fit", *this, x, rest...);
  }

  [[nodiscard]] bool simpler_than(const OneHotEncoder& other) const { return min_count > other.min_count; }
  friend bool operator==(const OneHotEncoder&, const OneHotEncoder&) = default;

  using fast_paths_of = OneHotEncoder;
  static constexpr bool thread_safe = true;
  static constexpr bool accepts_missing = true;
  static constexpr bool accepts_multiple_targets = true;

  [[nodiscard]] OneHotEncoding fit_on(const detail::StepData& data) const;
};

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/features/one_hot.ipp>
#endif
