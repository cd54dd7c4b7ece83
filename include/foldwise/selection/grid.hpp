#pragma once

#include <foldwise/core/index_iterator.hpp>
#include <foldwise/core/table.hpp>
#include <foldwise/selection/axis.hpp>
#include <optional>
#include <tuple>

namespace foldwise {
namespace detail {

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

}  // namespace detail

/// The estimators that `factory` makes from every combination of the axes' values, with the last axis fastest.
template <class Factory, class... Values>
  requires std::invocable<const Factory&, Values...>
class Grid {
  static_assert(!detail::truncates_any<Factory, std::tuple<>, Values...>,
                "foldwise: a floating-point axis is bound to an integer parameter, which would truncate its values");

 public:
  using value_type = std::remove_cvref_t<std::invoke_result_t<const Factory&, Values...>>;
  using Parameters = std::tuple<Values...>;

  Grid(Factory factory, Axis<Values>... axes) : factory_(std::move(factory)), axes_(std::move(axes)...) {
    std::apply(
        [](const auto&... axis) {
          ((axis.size() == 0
                ? detail::reject("Grid", "the axis \"", axis.name(), "\" is empty; it needs at least one value")
                : void()),
           ...);
        },
        axes_);
    const double count =
        std::apply([](const auto&... axis) { return (1.0 * ... * detail::to_double(axis.size())); }, axes_);
    if (count > detail::most_candidates)
      detail::reject("Grid", "the axes give ", count, " candidates; the limit is ", detail::most_candidates);
    size_ = static_cast<Index>(count);
  }

  [[nodiscard]] std::size_t size() const { return detail::to_size(size_); }
  [[nodiscard]] value_type operator[](Index candidate) const { return std::apply(factory_, parameters(candidate)); }

  using Iterator = detail::IndexIterator<Grid, value_type>;
  [[nodiscard]] Iterator begin() const { return {*this, 0}; }
  [[nodiscard]] Iterator end() const { return {*this, size_}; }

  [[nodiscard]] Parameters parameters(Index candidate) const {
    return collect<Parameters>(candidate, [](const auto& axis, Index i) { return axis[i]; });
  }

  [[nodiscard]] detail::TextRow names() const {
    return collect<detail::TextRow>(0, [](const auto& axis, Index /*i*/) { return axis.name(); });
  }

  [[nodiscard]] detail::TextRow labels(Index candidate) const {
    return collect<detail::TextRow>(candidate, [](const auto& axis, Index i) { return axis.label(i); });
  }

  /// The names of the axes at whose edge a candidate lies.
  [[nodiscard]] detail::TextRow edges(Index candidate) const {
    auto names = collect<std::vector<std::optional<std::string>>>(candidate, [](const auto& axis, Index i) {
      return axis.is_edge(i) ? std::optional(axis.name()) : std::nullopt;
    });
    detail::TextRow result;
    for (const auto& name : names) {
      if (name) result.push_back(*name);
    }
    return result;
  }

 private:
  /// `Result{get(axis, position on it)...}`
  template <class Result, class Get>
  [[nodiscard]] Result collect(Index candidate, const Get& get) const {
    if (candidate < 0 || candidate >= size_)
      detail::reject("Grid", "there is no candidate ", candidate, " among ", size_);
    Index stride = size_;
    const auto next_position = [&](Index length) { return candidate / (stride /= length) % length; };
    return std::apply([&](const auto&... axis) { return Result{get(axis, next_position(axis.size()))...}; }, axes_);
  }

  Factory factory_;
  std::tuple<Axis<Values>...> axes_;
  Index size_ = 0;
};

}  // namespace foldwise
