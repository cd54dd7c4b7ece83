#pragma once

#include <foldwise/detail/kernels/doubled.hpp>
#include <foldwise/detail/solvers/ridge/ridge_system.hpp>

namespace foldwise::detail {

/// Fills `block` with the raw `features` of `rows`, a column of ones, and the high and low parts of the residuals of
/// `target`. `coefficient(i)` multiplies column i, up to the ones.
inline void read_precise_residuals(const Dataset& data, IndexSpan rows, IndexSpan features, Index target,
                                   Callback<Precise(Index)> coefficient, View block) {
  const Index count = std::ssize(features);
  data.read(rows, features, block.column_range(0, count));
  std::fill_n(block.column(count), block.rows, 1.0);
  data.read(rows, {&target, 1}, block.column_range(count + 1, 1));
  std::fill_n(block.column(count + 2), block.rows, 0.0);
  for (Index i = 0; i <= count; ++i) {
    add_scaled_precisely(block.column(count + 1), block.column(count + 2), coefficient(i) * Single{-1}, block.column(i),
                         block.rows);
  }
}

/// Corrects one solution of a ridge system until it is the exact solution for the caller's doubles, rounded. The
/// residuals and their products with the features are computed from the raw rows in doubled precision, and the factor
/// turns them into a step that gains about -log10(error_rate) digits.
class Refinement {
 public:
  Refinement(const CentredProblem& problem, const RidgeSystem& system, LinearFits& fits, Index column)
      : problem_(problem),
        system_(system),
        fits_(fits),
        column_(column),
        target_(problem.features() + column % problem.targets()),
        slopes_(fits.features.size()),
        intercept_(reference(target_)) {
    move(to_matrix(view(fits.coefficients).column_range(column, 1)));
  }

  void run(const ShiftedFactor& factor) {
    constexpr int most_steps = 10;
    if (!doubled_precision_works()) {
      reject(problem_.data().caller, "the compiler has reordered floating-point sums; compile with -fno-fast-math");
    }
    double previous = infinity;
    for (int iteration = 0; iteration < most_steps; ++iteration) {
      const std::vector<Precise> sums = residual_products();
      MatrixXd step = gradient(sums, factor.alpha);
      if (system_.has_basis()) step = product(view(system_.basis()).transposed(), step);
      solve_transposed(factor.r, step.data());
      const double length = norm(step.data(), step.size());
      if (!(length < previous)) break;
      previous = length;
      solve_upper(factor.r, step.data());
      const VectorXd change = system_.coefficients(std::move(step));
      move(change);
      if (problem_.fit_intercept()) intercept_ = intercept_ + precise(rounded(at(sums, count())) / problem_.weight());
      if (leaves_no_error(change)) break;
    }
    store();
  }

 private:
  [[nodiscard]] Index count() const { return std::ssize(slopes_); }
  [[nodiscard]] Index feature(Index i) const { return at(fits_.features, i); }
  [[nodiscard]] double scale(Index i) const { return problem_.centring().scale[feature(i)]; }
  [[nodiscard]] Precise reference(Index j) const {
    return Precise::sum({problem_.centring().origin[j]}, {problem_.centring().offset[j]});
  }

  /// Changes the coefficients, keeping the prediction at the centring's origin.
  void move(const VectorXd& change) {
    for (Index i = 0; i < count(); ++i) {
      const double slope = change[i] * scale(i);
      at(slopes_, i) = (at(slopes_, i) + precise(slope)).normalised();
      intercept_ = intercept_ + reference(feature(i)) * Single{-slope};
    }
    intercept_ = intercept_.normalised();
  }

  /// Returns the weighted residuals times each raw feature and then times 1. Any further elements are scratch.
  [[nodiscard]] std::vector<Precise> residual_products() const {
    const IndexSpan rows = problem_.set().row_indices();
    const Index height = std::clamp<Index>(32768 / (count() + 1), 64, 1024);
    const Index blocks = divide_up(std::ssize(rows), height);
    const Index ranges = std::min<Index>(blocks, 64);
    const Index width = count() + 1;
    std::vector<Precise> sums(to_size(ranges * width));  // each range has its own, so the bits do not depend on threads
    const Index threads = threads_for(ranges, 2 * to_double(std::ssize(rows) * count()));
    parallel_for(ranges, threads, [&](Index range, Index /*worker*/) {
      Scratch scratch;
      for (Index block = blocks * range / ranges; block < blocks * (range + 1) / ranges; ++block)
        add_residual_products(slice(rows, block * height, height), scratch, &at(sums, range * width));
    });
    for (Index i = width; i < ranges * width; ++i) at(sums, i % width) = at(sums, i % width) + at(sums, i);
    return sums;
  }

  void add_residual_products(IndexSpan rows, Scratch& scratch, Precise* sums) const {
    const Dataset& data = problem_.data();
    const Index height = std::ssize(rows);
    const View block = scratch.block(height, count() + 3);
    double* high = block.column(count() + 1);
    double* low = block.column(count() + 2);
    read_precise_residuals(
        data, rows, fits_.features, target_, [this](Index i) { return i < count() ? at(slopes_, i) : intercept_; },
        block);
    for (Index k = 0; k < height; ++k) {
      Precise residual = precise(high[k], low[k]).normalised();
      if (data.weights != nullptr) residual = residual * Single{data.weight(at(rows, k))};
      high[k] = residual.high.lanes;
      low[k] = residual.low.lanes;
    }
    for (Index i = 0; i <= count(); ++i)
      sums[i] = (sums[i] + dot_precisely(high, low, block.column(i), height)).normalised();
  }

  /// A' r - alpha w
  [[nodiscard]] MatrixXd gradient(const std::vector<Precise>& sums, double alpha) const {
    MatrixXd result(count(), 1);
    for (Index i = 0; i < count(); ++i) {
      const Precise centre = reference(feature(i)) * Single{-1};
      const Precise centred = at(sums, i) + at(sums, count()) * centre.high + at(sums, count()) * centre.low;
      result(i, 0) = rounded(centred * Single{scale(i)} + at(slopes_, i) * Single{-alpha / scale(i)});
    }
    return result;
  }

  /// Whether the step after `change` would be far below the last digit of even the least coefficient.
  [[nodiscard]] bool leaves_no_error(const VectorXd& change) const {
    double largest_change = 0;
    double largest = 0;
    double least = infinity;
    for (Index i = 0; i < count(); ++i) {
      const double length = problem_.norms()[feature(i)];
      const double contribution = std::abs(rounded(at(slopes_, i)) / scale(i)) * length;
      largest_change = std::max(largest_change, std::abs(change[i]) * length);
      largest = std::max(largest, contribution);
      least = std::min(least, contribution);
    }
    return 1e3 * system_.error_rate() * largest_change <= epsilon * std::max(least, 1e-8 * largest);
  }

  void store() {
    Precise intercept = intercept_;
    Precise rise;
    for (Index i = 0; i < count(); ++i) {
      const double shift = problem_.shift(feature(i));
      const double centre = (problem_.centring().origin[feature(i)] - shift) + problem_.centring().offset[feature(i)];
      fits_.coefficients(i, column_) = rounded(at(slopes_, i)) / scale(i);
      intercept = intercept + at(slopes_, i) * Single{shift};
      rise = rise + at(slopes_, i) * Single{centre};
    }
    if (!problem_.fit_intercept()) return;
    fits_.intercepts[column_] = rounded(intercept);
    fits_.levels[column_] = rounded(intercept + rise);
  }

  const CentredProblem& problem_;
  const RidgeSystem& system_;
  LinearFits& fits_;
  Index column_;
  Index target_;
  std::vector<Precise> slopes_;  ///< The coefficients of the raw features.
  Precise intercept_;
};

}  // namespace foldwise::detail
