#pragma once

#include <cstring>
#include <foldwise/detail/features/feature_steps.hpp>
#include <foldwise/detail/features/mapped_step.hpp>

namespace foldwise {

namespace detail {

/// Positions of columns, from a braced list or any range of integers.
struct ColumnList : Indices {
  ColumnList(std::initializer_list<Index> columns = {}) : Indices(columns) {}
  template <std::ranges::input_range Range>
    requires std::integral<std::ranges::range_value_t<Range>>
  ColumnList(const Range& columns) {
    for (const auto column : columns) push_back(static_cast<Index>(column));
  }
};

/// Throws if a column is out of range, or is named twice. `owner` is what names them.
void check_column_list(std::string_view caller, std::string_view owner, IndexSpan columns, Index inputs);

/// The parts, and then the columns that none of them takes.
MapPtr stack_with_remainder(Index inputs, std::vector<StackPart> parts);

/// Whether two steps are sure to do the same. A type that was derived from one of ours inherits a comparison that
/// ignores its own members.
template <class Step>
bool are_same_steps([[maybe_unused]] const Step& a, [[maybe_unused]] const Step& b) {
  if constexpr (std::equality_comparable<Step> && (OptsIn<Step> || !requires { typename Step::fast_paths_of; })) {
    return a == b;
  } else if constexpr (std::is_trivially_copyable_v<Step>) {
    return std::is_empty_v<Step> ||
           std::memcmp(&a, &b, sizeof(Step)) ==
               0;  // NOLINT(bugprone-suspicious-memory-comparison): padding can only hide a likeness
  } else {
    return false;
  }
}

}  // namespace detail

/// A fitted `Drop`.
class Dropped : public detail::MappedStep {
 public:
  using fast_paths_of = Dropped;
  static constexpr bool accepts_missing = true;

  explicit Dropped(Index inputs) : MappedStep("Drop", detail::stack(inputs, {})) {}
};

/// A step that gives no columns. In an `On`, it leaves those columns out, whatever they hold.
struct Drop {
  template <DenseData X, class... Ignored>
  [[nodiscard]] Dropped fit(const X& x, const Ignored&... /*targets_and_weights*/) const {
    return Dropped(x.cols());
  }

  friend bool operator==(const Drop&, const Drop&) = default;

  using fast_paths_of = Drop;
  static constexpr bool thread_safe = true;
  static constexpr bool accepts_missing = true;
  static constexpr bool accepts_multiple_targets = true;

  [[nodiscard]] static Dropped fit_on(const detail::StepData& data) { return Dropped(data.width()); }
};

/// A fitted `On`.
template <class... Fitted>
struct FittedOn {
  std::vector<Index> columns;
  std::tuple<Fitted...> steps;
  std::vector<detail::MapPtr> maps;  ///< One for each step.

  [[nodiscard]] detail::StackPart as_part() const {
    return {columns, maps.empty() ? detail::identity_map(std::ssize(columns)) : detail::compose(maps)};
  }
};

/// Steps to apply in turn to some columns, for a `ColumnTransformer`. Without steps, the columns stay as they are.
template <class... Steps>
class On {
 public:
  static_assert((Transformer<Steps> && ...),
                "foldwise: every step of an On needs a const fit(X) whose result has transform(X)");

  On(detail::ColumnList columns, Steps... steps)
      : columns_(std::move(columns)), steps_(std::make_shared<const std::tuple<Steps...>>(std::move(steps)...)) {}

  [[nodiscard]] std::vector<Index> columns() const { return columns_; }
  [[nodiscard]] std::tuple<Steps...> steps() const { return *steps_; }

  [[nodiscard]] bool simpler_than(const On& other) const { return detail::simpler_in_order(*steps_, *other.steps_); }

  /// Copies of one `On` are equal even if its steps cannot be compared.
  friend bool operator==(const On& a, const On& b) {
    return a.columns_ == b.columns_ && (a.steps_ == b.steps_ || [&]<std::size_t... I>(std::index_sequence<I...>) {
             return (detail::are_same_steps(std::get<I>(*a.steps_), std::get<I>(*b.steps_)) && ...);
           }(std::index_sequence_for<Steps...>()));
  }

  // The rest serves `ColumnTransformer`.

  static constexpr bool thread_safe = (detail::ThreadSafe<Steps> && ...);
  static constexpr bool has_opaque_steps = ((detail::OpaqueTransformer<Steps> || detail::HasOpaqueSteps<Steps>) || ...);

  [[nodiscard]] On for_rows(const RowSelection& rows) const
    requires(detail::HoldsRowData<Steps> || ...)
  {
    return std::apply([&](const Steps&... each) { return On(columns_, detail::for_rows(each, rows)...); }, *steps_);
  }

  [[nodiscard]] auto fit_on(const detail::StepData& data) const {
    detail::check_column_list(data.caller(), "an On", columns_, data.width());
    std::vector<detail::MapPtr> maps;
    auto fitted = detail::fit_feature_steps<0, sizeof...(Steps)>(*steps_, data.only(columns_), maps);
    return FittedOn{columns_, std::move(fitted), std::move(maps)};
  }

 private:
  detail::Indices columns_;
  std::shared_ptr<const std::tuple<Steps...>> steps_;
};

template <class... Fitted>
FittedOn(std::vector<Index>, std::tuple<Fitted...>, std::vector<detail::MapPtr>) -> FittedOn<Fitted...>;

/// A fitted `ColumnTransformer`.
template <class... Parts>
class ColumnTransformation : public detail::MappedStep {
 public:
  using fast_paths_of = ColumnTransformation;
  static constexpr bool accepts_missing = true;

  explicit ColumnTransformation(Index inputs, Parts... parts)
      : MappedStep("ColumnTransformer", detail::stack_with_remainder(inputs, {parts.as_part()...})),
        parts_(std::move(parts)...) {}

  /// Each `On`, fitted: its `columns`, and a tuple of its `steps`.
  [[nodiscard]] const std::tuple<Parts...>& parts() const& { return parts_; }
  [[nodiscard]] std::tuple<Parts...> parts() const&& { return parts_; }

 private:
  std::tuple<Parts...> parts_;
};

/// Applies different steps to different columns. The outputs of each `On` come in turn, and then the columns that none
/// of them names, unchanged. A column may be in several of them.
template <class... Parts>
class ColumnTransformer {
 public:
  static_assert((requires { Parts::has_opaque_steps; } && ...),
                "foldwise: each part of a ColumnTransformer must be an On{columns, steps...}");

  ColumnTransformer(Parts... parts) : parts_(std::move(parts)...) {}

  /// After X come the targets, which go to the steps that take them, and `Weights`. Both are optional.
  template <DenseData X, class... Rest>
    requires detail::TargetsAndWeights<Rest...>
  [[nodiscard]] auto fit(const X& x, const Rest&... rest) const {
    return detail::fit_alone("ColumnTransformer::fit", *this, x, rest...);
  }

  [[nodiscard]] bool simpler_than(const ColumnTransformer& other) const {
    return detail::simpler_in_order(parts_, other.parts_);
  }
  friend bool operator==(const ColumnTransformer&, const ColumnTransformer&) = default;

  using fast_paths_of = ColumnTransformer;
  static constexpr bool thread_safe = (Parts::thread_safe && ...);
  static constexpr bool accepts_missing = true;
  static constexpr bool accepts_multiple_targets = true;
  static constexpr bool has_opaque_steps = (Parts::has_opaque_steps || ...);

  [[nodiscard]] ColumnTransformer for_rows(const RowSelection& rows) const
    requires(detail::HoldsRowData<Parts> || ...)
  {
    return std::apply([&](const Parts&... each) { return ColumnTransformer(detail::for_rows(each, rows)...); }, parts_);
  }

  [[nodiscard]] auto fit_on(const detail::StepData& data) const {
    return std::apply(
        [&](const Parts&... each) {
          return ColumnTransformation<decltype(each.fit_on(data))...>{data.width(), each.fit_on(data)...};
        },
        parts_);
  }

 private:
  std::tuple<Parts...> parts_;
};

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/features/column_transformer.ipp>
#endif
