#pragma once

#include <foldwise/core/concepts.hpp>
#include <foldwise/detail/base/arrays.hpp>
#include <foldwise/detail/search/candidate_labels.hpp>
#include <locale>
#include <ostream>
#include <sstream>

namespace foldwise {

/// The named values that one parameter takes in a `Grid`.
template <std::copy_constructible T>
class Axis {
 public:
  using value_type = T;

  Axis(std::string name, std::initializer_list<T> values) : name_(std::move(name)), values_(values) {}

  template <std::ranges::input_range Range>
    requires(!DenseData<std::remove_cvref_t<Range>>)
  Axis(std::string name, Range&& values) : name_(std::move(name)) {
    for (auto&& value : values) values_.emplace_back(value);
  }

  template <VectorData Vector>
  Axis(std::string name, const Vector& values) : name_(std::move(name)) {
    const auto& plain = values.eval();
    values_.assign(plain.data(), plain.data() + plain.size());
  }

  [[nodiscard]] std::string name() const { return name_; }
  [[nodiscard]] Index size() const { return std::ssize(values_); }
  [[nodiscard]] T operator[](Index i) const { return detail::at(values_, i); }

  /// Whether value `i` is the least or the greatest of several numbers, so that a better one may lie beyond it.
  [[nodiscard]] bool is_edge(Index i) const {
    if constexpr (std::is_arithmetic_v<T> && !std::same_as<T, bool>) {
      const T least = *std::min_element(values_.begin(), values_.end());
      const T greatest = *std::max_element(values_.begin(), values_.end());
      return least != greatest && ((*this)[i] == least || (*this)[i] == greatest);
    }
    return false;
  }

  /// Value `i` as text, or its position if it cannot be printed.
  [[nodiscard]] std::string label(Index i, [[maybe_unused]] detail::NumberFormat format = detail::to_short_text) const {
    if constexpr (std::floating_point<T>) {
      return format(static_cast<double>((*this)[i]));
    } else if constexpr (std::same_as<T, int>) {
      return std::to_string((*this)[i]);
    } else if constexpr (requires(std::ostream& stream, T value) { stream << value; }) {
      std::ostringstream stream;
      stream.imbue(std::locale::classic());
      stream << std::boolalpha << (*this)[i];
      return stream.str();
    } else {
      return detail::join({"#", i});
    }
  }

 private:
  std::string name_;
  std::vector<T> values_;
};

/// A list that mixes whole numbers with others, such as {0.1, 1, 10}.
Axis(std::string, std::initializer_list<double>) -> Axis<double>;
Axis(std::string, std::initializer_list<const char*>) -> Axis<std::string>;
template <std::ranges::input_range Range>
  requires(!DenseData<std::remove_cvref_t<Range>>)
Axis(std::string, Range&&) -> Axis<std::ranges::range_value_t<Range>>;
template <VectorData Vector>
Axis(std::string, const Vector&) -> Axis<typename Vector::Scalar>;

}  // namespace foldwise
