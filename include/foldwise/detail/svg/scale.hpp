#pragma once

#include <foldwise/detail/base/arrays.hpp>
#include <foldwise/detail/svg/canvas.hpp>

namespace foldwise::detail::drawing {

using Values = std::vector<double>;

/// The least and the greatest of the finite values that have been included.
struct Extent {
  double low = infinity;
  double high = -infinity;

  void include(double value) {
    if (!is_finite(value)) return;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  [[nodiscard]] bool is_empty() const { return low > high; }
  [[nodiscard]] bool contains(double value) const { return value >= low && value <= high; }
  [[nodiscard]] double span() const { return high - low; }
};

/// Formats a number with a short exponent, such as 0.25, 1e-5 or 2e6.
inline std::string short_number(double value, int digits = 6) {
  std::string text = to_text(value == 0 ? 0 : value, digits);
  const std::size_t e = text.find('e');
  if (e == std::string::npos) return text;
  if (text[e + 2] == '0') text.erase(e + 2, 1);
  if (text[e + 1] == '+') text.erase(e + 1, 1);
  return text;
}

struct Tick {
  double value = 0;
  std::string label;
};

/// The labels show value - offset. The offset is 0 unless the values agree in many leading digits.
struct Ticks {
  std::vector<Tick> marks;
  double offset = 0;
};

/// Maps values to the interval from 0 to 1, and chooses the ticks.
struct Scale {
  double low = 0;
  double high = 1;
  bool is_log = false;
  bool has_zero = false;  ///< On a log scale, 0 has a place of its own before `low`.
  bool is_whole = false;  ///< Ticks are whole numbers.

  /// This share of a log axis is set aside for the 0.
  static constexpr double zero_share = 0.09;

  /// Makes a scale that covers `extent` with a margin. The extent may be empty, a single point or all the doubles.
  static Scale around(Extent extent, bool is_log, double margin) {
    constexpr double largest = 1e307;
    constexpr double smallest = 1e-300;
    if (extent.is_empty()) extent = is_log ? Extent{1, 10} : Extent{0, 1};
    double first = std::clamp(extent.low, is_log ? smallest : -largest, largest);
    double last = std::clamp(extent.high, first, largest);
    const double size = std::max(std::abs(first), std::abs(last));
    if (last - first <= std::max((is_log ? 1e-10 : 1e-13) * size, smallest)) {
      const double half = size > smallest ? size : 1;
      first = is_log ? first / 3 : first - half;
      last = is_log ? last * 3 : last + half;
    }
    if (!is_log) return {first - margin * (last - first), last + margin * (last - first)};
    const double ratio = std::pow(last, margin) / std::pow(first, margin);
    return {std::max(first / ratio, smallest / 2), std::min(last * ratio, 2 * largest), true};
  }

  /// Values beyond the ends fall outside the interval.
  [[nodiscard]] double fraction(double value) const {
    if (!is_log) return (value - low) / (high - low);
    if (value <= 0) return value == 0 && has_zero ? zero_share / 3 : -infinity;
    const double part = (std::log(value) - std::log(low)) / (std::log(high) - std::log(low));
    return has_zero ? zero_share + (1 - zero_share) * part : part;
  }

  [[nodiscard]] bool shows(double value) const { return Extent{-1e-6, 1 + 1e-6}.contains(fraction(value)); }

  /// Chooses as many round values as have room for their labels on `length` pixels.
  [[nodiscard]] Ticks ticks(double length, bool is_horizontal) const {
    const bool has_decades = is_log && high >= 8 * low;
    const double finest = (high - low) / (length / (is_horizontal ? 60 : 40));
    for (int coarseness = 0;; ++coarseness) {
      Ticks result = has_decades ? log_ticks(coarseness) : linear_ticks(round_step(finest, coarseness));
      if (has_zero) result.marks.insert(result.marks.begin(), {0, "0"});
      const auto collide = [&](const Tick& a, const Tick& b) {
        const double room = is_horizontal ? (text_width(a.label) + text_width(b.label)) / 2 + 14 : 24;
        return (fraction(b.value) - fraction(a.value)) * length < room;
      };
      std::vector<Tick>& marks = result.marks;
      if (has_zero && marks.size() > 1 && collide(marks[0], marks[1])) marks.erase(marks.begin() + 1);
      if (std::adjacent_find(marks.begin(), marks.end(), collide) == marks.end()) return result;
    }
  }

 private:
  /// Finds the first of 1, 2, 5, 10, 20, ... times a power of ten that reaches `least`, and goes `successor` further.
  static double round_step(double least, int successor) {
    const double exponent = std::floor(std::log10(least));
    const double lead = least / std::pow(10.0, exponent);
    const int place = successor + (lead > 5 ? 3 : lead > 2 ? 2 : lead > 1 ? 1 : 0);
    const int decades = place / 3;
    return at(std::array{1, 2, 5}, place % 3) * std::pow(10.0, exponent + decades);
  }

  [[nodiscard]] Ticks linear_ticks(double step) const {
    if (is_whole) step = std::max(step, 1.0);
    Ticks result;
    const double size = std::max(std::abs(low), std::abs(high));
    if (size > 1e5 * step) {
      const double unit = std::pow(10.0, std::ceil(std::log10(std::max(high - low, step))));
      result.offset = std::round(low / unit) * unit;
    }
    const double first = std::ceil((low - result.offset) / step - 1e-9);
    const double count = std::floor((high - result.offset) / step + 1e-9) - first + 1;
    for (int i = 0; i < count; ++i) {
      const double shown = (first + i) * step;
      result.marks.push_back({result.offset + shown, short_number(shown, size < 1e7 ? 7 : 6)});
    }
    return result;
  }

  /// As `coarseness` grows, the ticks are at 1, 2 and 5 in each decade, at 1 and 3, at each decade, and at fewer.
  [[nodiscard]] Ticks log_ticks(int coarseness) const {
    const int first = static_cast<int>(std::floor(std::log10(low)));
    const int last = static_cast<int>(std::ceil(std::log10(high)));
    if (high > 2000 * low) coarseness += 2;
    const int stride = coarseness <= 6 ? std::max(1, coarseness - 1) : 10 * (coarseness - 6);
    Ticks result;
    for (int exponent = first; exponent <= last; ++exponent) {
      for (const int lead : {1, 2, 3, 5}) {
        const bool is_chosen = lead == 1 ? exponent % stride == 0 : coarseness == (lead == 3 ? 1 : 0);
        const double value = lead * std::pow(10.0, exponent);
        if (is_chosen && value >= low * (1 - 1e-9) && value <= high * (1 + 1e-9))
          result.marks.push_back({value, short_number(value, 5)});
      }
    }
    return result;
  }
};

/// Whether ascending values are spread more evenly on a log scale than on a linear one. Zeros are ignored.
inline bool suits_log(std::span<const double> values) {
  if (values.empty() || values.front() < 0) return false;
  while (!values.empty() && values.front() == 0) values = values.subspan(1);
  if (values.empty() || values.back() < 20 * values.front()) return false;
  if (values.size() == 2) return values.back() >= 100 * values.front();
  double widest_gap = 0;
  double widest_log_gap = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    widest_gap = std::max(widest_gap, values[i] - values[i - 1]);
    widest_log_gap = std::max(widest_log_gap, std::log(values[i]) - std::log(values[i - 1]));
  }
  return widest_log_gap / (std::log(values.back()) - std::log(values.front())) <
         widest_gap / (values.back() - values.front());
}

}  // namespace foldwise::detail::drawing
