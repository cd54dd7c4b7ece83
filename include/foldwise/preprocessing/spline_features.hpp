#pragma once

#include <foldwise/detail/features/mapped_step.hpp>

namespace foldwise {

/// Where `SplineFeatures` puts its knots, from the least training value to the greatest.
enum class Knots : std::uint8_t {
  quantile,  ///< With equally many rows between them. Knots that tie are merged.
  uniform,   ///< At equal distances.
};

/// A fitted `SplineFeatures`.
class SplineBasis : public detail::MappedStep {
 public:
  using fast_paths_of = SplineBasis;

  /// The arguments are the accessors' values.
  SplineBasis(std::vector<std::vector<double>> knots, int degree, bool periodic = false)
      : SplineBasis(std::move(knots), degree, periodic, std::nullopt) {}

  /// The ascending knots of each column of X. A column with fewer than two gives no features.
  [[nodiscard]] const std::vector<std::vector<double>>& knots() const& { return knots_; }
  [[nodiscard]] std::vector<std::vector<double>> knots() const&& { return knots_; }
  [[nodiscard]] int degree() const { return degree_; }
  [[nodiscard]] bool periodic() const { return periodic_; }

 private:
  friend struct SplineFeatures;

  /// `placement` has no value if the knots were given.
  SplineBasis(std::vector<std::vector<double>> knots, int degree, bool periodic, std::optional<Knots> placement);

  std::vector<std::vector<double>> knots_;
  int degree_;
  bool periodic_;
};

/// Turns each column into knots + degree - 1 B-splines, which sum to 1. Beyond the outer knots they go on as straight
/// lines. A column that is constant in training gives none.
struct SplineFeatures {
  static constexpr Index most_knots = 10'000;
  static constexpr int most_degree = 10;

  Index knots = 5;
  int degree = 3;
  Knots placement = Knots::quantile;
  /// If given, these ascending knots serve for every column, in place of `knots` and `placement`.
  Numbers positions = {};
  /// Makes the splines repeat, from the first knot to the last, as for the hour of the day. There are then knots - 1.
  bool periodic = false;

  /// After X come the targets, which are ignored, and `Weights`. Both are optional.
  template <DenseData X, class... Rest>
    requires detail::TargetsAndWeights<Rest...>
  [[nodiscard]] SplineBasis fit(const X& x, const Rest&... rest) const {
    return detail::fit_alone("SplineFeatures::fit", *this, x, rest...);
  }

  [[nodiscard]] bool simpler_than(const SplineFeatures& other) const {
    const auto count = [](const SplineFeatures& splines) {
      return splines.positions.size() > 0 ? splines.positions.size() : splines.knots;
    };
    return count(*this) != count(other) ? count(*this) < count(other) : degree < other.degree;
  }
  friend bool operator==(const SplineFeatures&, const SplineFeatures&) = default;

  using fast_paths_of = SplineFeatures;
  static constexpr bool thread_safe = true;
  static constexpr bool accepts_multiple_targets = true;

  [[nodiscard]] SplineBasis fit_on(const detail::StepData& data) const;
};

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/features/splines.ipp>
#endif
