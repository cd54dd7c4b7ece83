#pragma once

#include <foldwise/core/concepts.hpp>
#include <foldwise/detail/base/arrays.hpp>
#include <foldwise/detail/base/messages.hpp>

namespace foldwise {

/// A label for each row, of which only the order and equality matter. It is made from an Eigen vector, a braced list of
/// whole numbers, or a range of numbers, strings or other ordered values.
class Groups {
 public:
  Groups() = default;
  Groups(std::initializer_list<Index> labels) : Groups(std::vector<Index>(labels)) {}
  Groups(const std::vector<Index>& labels);

  template <std::ranges::forward_range Labels>
    requires(!DenseData<Labels> && std::totally_ordered<std::ranges::range_value_t<Labels>>)
  Groups(const Labels& labels) {
    using Label = std::ranges::range_value_t<Labels>;
    using Comparable = std::conditional_t<std::convertible_to<Label, std::string_view>, std::string, Label>;
    assign(std::vector<Comparable>(std::ranges::begin(labels), std::ranges::end(labels)));
  }

  template <VectorData Labels>
  Groups(const Labels& labels) {
    const auto& plain = labels.eval();
    assign(std::vector<typename Labels::Scalar>(plain.data(), plain.data() + plain.size()));
  }

  /// The number of distinct labels, and how many of them are negative numbers.
  [[nodiscard]] Index count() const { return count_; }
  [[nodiscard]] Index negatives() const { return negatives_; }

  /// The rank of each row's label among the distinct ones. There must be `rows` of them.
  [[nodiscard]] std::vector<Index> ranks(std::string_view caller, Index rows) const;
  [[nodiscard]] Groups for_rows(const std::vector<Index>& rows) const;

 private:
  template <class Label>
  void assign(const std::vector<Label>& labels) {
    if constexpr (std::floating_point<Label>) {
      const auto missing =
          std::ranges::find_if(labels, [](Label label) { return detail::is_nan(static_cast<double>(label)); });
      if (missing != labels.end()) detail::reject("Groups", "the label of row ", missing - labels.begin(), " is nan");
    }
    std::vector<Label> distinct = labels;
    if constexpr (std::same_as<Label, Index>) {
      detail::sort_distinct(distinct);
    } else {
      std::sort(distinct.begin(), distinct.end());
      distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    }
    const auto rank = [&](const Label& label) {
      return std::lower_bound(distinct.begin(), distinct.end(), label) - distinct.begin();
    };
    count_ = std::ssize(distinct);
    if constexpr (std::is_signed_v<Label>) negatives_ = rank(0);
    for (const auto& label : labels) ranks_.push_back(rank(label));
  }

  std::vector<Index> ranks_;
  Index count_ = 0;
  Index negatives_ = 0;
};

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/search/groups.ipp>
#endif
