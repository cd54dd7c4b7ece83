#pragma once

#include <array>
#include <foldwise/detail/base/view.hpp>

namespace foldwise::detail {

/// The B-splines of one column. Between two knots, degree + 1 of them are not zero, and each is a polynomial there.
class BSplines {
 public:
  static constexpr Index most_order = 11;

  /// There must be at least two knots, which ascend. As in scikit-learn, the sequence is continued on both sides: by
  /// its first and last distances, or by its period.
  BSplines(std::vector<double> knots, Index degree, bool periodic)
      : knots_(std::move(knots)),
        order_(degree + 1),
        periodic_(periodic),
        coefficients_(zeros(order_ * order_, intervals() + 2)),
        inverse_widths_(intervals() + 2) {
    for (Index k = 0; k < intervals(); ++k) {
      copy(view(polynomials_on(k)), piece(k + 1));
      inverse_widths_[k + 1] = 1 / (knot(k + 1) - knot(k));
    }
    add_straight_ends();
  }

  [[nodiscard]] static Index count(Index knots, Index degree, bool periodic) {
    return knots < 2 ? 0 : knots - 1 + (periodic ? 0 : degree);
  }
  [[nodiscard]] Index size() const { return count(std::ssize(knots_), order_ - 1, periodic_); }

  /// Knot `k` of the continued sequence.
  [[nodiscard]] double knot(Index k) const {
    const Index last = intervals();
    if (k >= 0 && k <= last) return at(knots_, k);
    if (periodic_) return k < 0 ? knot(k + last) - period() : knot(k - last) + period();
    return k < 0 ? knots_[0] + to_double(k) * (knots_[1] - knots_[0])
                 : knots_.back() + to_double(k - last) * (knots_.back() - at(knots_, last - 1));
  }

  /// Calls `visit(first, values)`, in ascending order, for the runs of splines that may be non-zero at `x`. If `x` is
  /// not finite, neither are the values. `Order` is degree + 1 if that is known when compiling, and otherwise 0.
  template <Index Order = 0, class Visit>
  FOLDWISE_INLINE void evaluate(double x, const Visit& visit) const {
    const Index order = Order > 0 ? Order : order_;
    if (periodic_) x -= std::floor((x - knots_[0]) / period()) * period();
    Index number = knots_up_to(x);
    if (periodic_) number = std::clamp<Index>(number, 1, intervals());
    const double u = (x - at(knots_, std::max<Index>(number - 1, 0))) * inverse_widths_[number];
    const double* polynomials = &coefficients_(0, number);
    std::array<double, (Order > 0 ? Order : most_order)> values{};
    for (Index power = order - 1; power >= 0; --power) {
      for (Index k = 0; k < order; ++k) at(values, k) = at(values, k) * u + polynomials[power * order + k];
    }
    const Index first = std::clamp<Index>(number - 1, 0, intervals() - 1);
    const std::span<const double> run(values.data(), to_size(order));
    if (!periodic_) return visit(first, run);
    const std::size_t unwrapped = to_size(std::min(order, size() - first));
    visit(0, run.subspan(unwrapped));
    visit(first, run.first(unwrapped));
  }

 private:
  [[nodiscard]] Index intervals() const { return std::ssize(knots_) - 1; }
  [[nodiscard]] double period() const { return knots_.back() - knots_[0]; }

  /// Splines x powers of u, where u runs from 0 to 1 between two knots. Piece 0 lies before the first knot.
  [[nodiscard]] View piece(Index number) { return {&coefficients_(0, number), order_, order_, 1, order_}; }

  /// The number of knots that do not exceed `x`, by a binary search without branches.
  [[nodiscard]] Index knots_up_to(double x) const {
    Index low = 0;
    for (Index length = std::ssize(knots_); length > 1; length -= length / 2)
      low += static_cast<Index>(at(knots_, low + length / 2) <= x) * (length / 2);
    return low + static_cast<Index>(at(knots_, low) <= x);
  }

  /// The recurrence of Cox and de Boor, on polynomials in u.
  [[nodiscard]] MatrixXd polynomials_on(Index interval) const {
    const double start = knot(interval);
    const double width = knot(interval + 1) - start;
    MatrixXd lower = zeros(order_, order_);
    lower(0, 0) = 1;
    for (Index degree = 1; degree < order_; ++degree) {
      MatrixXd higher = zeros(order_, order_);
      for (Index k = 0; k < degree; ++k) {
        // A spline of the lower degree gives the share (x - left) / (right - left) to one spline and the rest to
        // another.
        const double left = knot(interval - degree + 1 + k);
        const double span = knot(interval + 1 + k) - left;
        for (Index power = 0; power <= degree; ++power) {
          const double share =
              (start - left) / span * lower(k, power) + (power > 0 ? width / span * lower(k, power - 1) : 0);
          higher(k + 1, power) += share;
          higher(k, power) += lower(k, power) - share;
        }
      }
      lower = std::move(higher);
    }
    return lower;
  }

  /// The outer pieces are the tangents at the outer knots.
  void add_straight_ends() {
    const Index after = intervals() + 1;
    inverse_widths_[0] = inverse_widths_[1];
    inverse_widths_[after] = inverse_widths_[after - 1];
    for (Index k = 0; k < order_; ++k) {
      for (Index power = 0; power < order_; ++power) {
        if (power < 2) piece(0)(k, power) = piece(1)(k, power);
        piece(after)(k, 0) += piece(after - 1)(k, power);
        if (power > 0) piece(after)(k, 1) += to_double(power) * piece(after - 1)(k, power);
      }
    }
    // The first spline of the last interval ends at the last knot, so only rounding error is left of it.
    for (Index power = 0; power < std::min<Index>(2, order_ - 1); ++power) piece(after)(0, power) = 0;
  }

  std::vector<double> knots_;
  Index order_;
  bool periodic_;
  MatrixXd coefficients_;  ///< A column for each piece.
  VectorXd inverse_widths_;
};

}  // namespace foldwise::detail
