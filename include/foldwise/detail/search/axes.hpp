#pragma once

#include <array>
#include <foldwise/selection/axis.hpp>
#include <tuple>

namespace foldwise::detail {

/// Every combination of several axes' values, numbered with the last axis fastest.
template <class... Values>
class Axes {
 public:
  explicit Axes(Axis<Values>... axes) : axes_(std::move(axes)...) {
    constexpr double most = 1e15;
    const double count = std::apply([](const auto&... axis) { return (1.0 * ... * checked_size(axis)); }, axes_);
    if (count > most) reject("Grid", "the axes give ", count, " candidates; the limit is ", most);
    size_ = static_cast<Index>(count);
  }

  [[nodiscard]] Index size() const { return size_; }

  [[nodiscard]] std::tuple<Values...> values(Index point) const {
    return collect<std::tuple<Values...>>(point, [](const auto& axis, Index i) { return axis[i]; });
  }
  [[nodiscard]] TextRow names() const {
    return collect<TextRow>(0, [](const auto& axis, Index /*i*/) { return axis.name(); });
  }
  [[nodiscard]] TextRow labels(Index point, NumberFormat format) const {
    return collect<TextRow>(point, [format](const auto& axis, Index i) { return axis.label(i, format); });
  }
  /// The names of the axes at whose edge a point lies.
  [[nodiscard]] TextRow edges(Index point) const {
    const auto is_edge =
        collect<std::array<bool, sizeof...(Values)>>(point, [](const auto& axis, Index i) { return axis.is_edge(i); });
    TextRow result = names();
    for (Index k = std::ssize(result) - 1; k >= 0; --k) {
      if (!at(is_edge, k)) result.erase(result.begin() + k);
    }
    return result;
  }

 private:
  template <class Value>
  static double checked_size(const Axis<Value>& axis) {
    if (axis.size() == 0) reject("Grid", "the axis \"", axis.name(), "\" is empty; it needs at least one value");
    return to_double(axis.size());
  }

  /// `Result{get(axis, position on it)...}`
  template <class Result, class Get>
  [[nodiscard]] Result collect(Index point, const Get& get) const {
    Index stride = size_;
    const auto next_position = [&](Index length) { return point / (stride /= length) % length; };
    return std::apply([&](const auto&... axis) { return Result{get(axis, next_position(axis.size()))...}; }, axes_);
  }

  std::tuple<Axis<Values>...> axes_;
  Index size_ = 0;
};

inline constexpr Index most_candidates = 10'000'000;

/// Whether `Factory` takes the floating-point `Value`, between the `Before` and the `After`, as an integer. In braces,
/// only an integer parameter accepts any bool and refuses any such value.
template <class Factory, class Before, class Value, class After>
inline constexpr bool truncates = false;

template <class Factory, class... Before, std::floating_point Value, class... After>
inline constexpr bool truncates<Factory, std::tuple<Before...>, Value, std::tuple<After...>> =
    requires(const Factory& make, Before... before, bool whole, After... after) {
      make(before..., {whole}, after...);
    } && !requires(const Factory& make, Before... before, Value value, After... after) {
      make(before..., {value}, after...);
    };

template <class Factory, class Before, class... Rest>
inline constexpr bool truncates_any = false;

template <class Factory, class... Before, class Value, class... After>
inline constexpr bool truncates_any<Factory, std::tuple<Before...>, Value, After...> =
    truncates<Factory, std::tuple<Before...>, Value, std::tuple<After...>> ||
    truncates_any<Factory, std::tuple<Before..., Value>, After...>;

}  // namespace foldwise::detail
