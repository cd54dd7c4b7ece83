#pragma once

#include <foldwise/detail/base/index_iterator.hpp>
#include <foldwise/detail/base/random.hpp>
#include <foldwise/detail/search/axes.hpp>

#include <tuple>

namespace foldwise {

/// The estimators that `factory` makes from every combination of the axes' values, with the last axis fastest.
template <class Factory, class... Values>
  requires std::invocable<const Factory&, Values...>
class Grid {
  static_assert(!detail::truncates_any<Factory, std::tuple<>, Values...>,
                "foldwise: a floating-point axis is bound to an integer parameter, which would truncate its values");

 public:
  using value_type = std::remove_cvref_t<std::invoke_result_t<const Factory&, Values...>>;
  using Parameters = std::tuple<Values...>;

  Grid(Factory factory, Axis<Values>... axes) : factory_(std::move(factory)), axes_(std::move(axes)...) {}

  [[nodiscard]] std::size_t size() const { return sampled_.empty() ? detail::to_size(axes_.size()) : sampled_.size(); }
  [[nodiscard]] value_type operator[](Index candidate) const { return std::apply(factory_, parameters(candidate)); }
  [[nodiscard]] Parameters parameters(Index candidate) const { return axes_.values(point(candidate)); }

  using Iterator = detail::IndexIterator<Grid, value_type>;
  [[nodiscard]] Iterator begin() const { return {*this, 0}; }
  [[nodiscard]] Iterator end() const { return {*this, std::ssize(*this)}; }

  /// `count` distinct candidates, or all if there are no more, drawn at random and kept in their order.
  [[nodiscard]] Grid sample(Index count, std::uint64_t seed = 0) const {
    if (count < 1 || count > detail::most_candidates)
      detail::reject("Grid::sample", "count is ", count, "; it must be from 1 to ", detail::most_candidates);
    Grid result = *this;
    result.sampled_ = detail::Random(seed).distinct(std::min<Index>(count, std::ssize(*this)), std::ssize(*this));
    for (Index& candidate : result.sampled_) candidate = point(candidate);
    return result;
  }

  /// For a search whose winner is `best`.
  [[nodiscard]] detail::CandidateLabels labels(Index best) const {
    return {axes_.names(),
            [axes = axes_, sampled = sampled_](Index c, detail::NumberFormat format) {
              return axes.labels(sampled.empty() ? c : detail::at(sampled, c), format);
            },
            axes_.edges(point(best))};
  }

 private:
  [[nodiscard]] Index point(Index candidate) const {
    if (candidate < 0 || candidate >= std::ssize(*this))
      detail::reject("Grid", "there is no candidate ", candidate, " among ", size());
    return sampled_.empty() ? candidate : detail::at(sampled_, candidate);
  }

  Factory factory_;
  detail::Axes<Values...> axes_;
  detail::Indices sampled_;  ///< Empty if every point is a candidate.
};

}  // namespace foldwise
