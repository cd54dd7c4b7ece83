#pragma once

#include <foldwise/detail/kernels/doubled.hpp>
#include <foldwise/extending/training_set.hpp>

namespace foldwise::detail {

/// Ridge on a handful of rows and features, where allocating and factoring would take longer than the arithmetic. The
/// normal equations of the raw columns are formed and eliminated on the stack in doubled precision, which leaves digits
/// to spare for moderate offsets and collinearity: the result is the exact solution, rounded.
class SmallRidge {
 public:
  /// Empty if the problem is not of this kind, or if anything in it calls for the general solver's care.
  static std::optional<LinearFits> solve(const TrainingSet& set, bool fit_intercept, double alpha) {
    const Dataset& data = set.data();
    if (data.weights != nullptr || data.feature_map != nullptr || data.is_sparse() || data.targets() != 1 ||
        set.has_moments() || !set.map().is_identity() || data.columns() >= most_columns ||
        set.rows() * (data.columns() + 2) > most_elements || !doubled_precision_works())
      return std::nullopt;
    SmallRidge system(set, fit_intercept);
    if (!system.eliminate(alpha)) return std::nullopt;
    return system.substitute();
  }

 private:
  static constexpr Index most_columns = 10;
  static constexpr Index most_elements = 2048;

  /// The columns are ones, the features and the target. Without an intercept the first is skipped.
  SmallRidge(const TrainingSet& set, bool fit_intercept) : first_(fit_intercept ? 0 : 1), target_(set.features() + 1) {
    static constexpr std::array<Index, most_columns> in_order{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
    const Index n = set.rows();
    std::array<double, most_elements> buffer;
    const View block(buffer.data(), n, target_ + 2, 1, n);
    double* no_low_parts = block.column(target_ + 1);
    std::fill_n(block.column(0), n, 1.0);
    std::fill_n(no_low_parts, n, 0.0);
    set.data().read(set.row_indices(), slice(in_order, 0, target_), block.column_range(1, target_));
    for (Index i = 0; i <= target_; ++i) {
      for (Index j = i; j <= target_; ++j)
        entry(i, j) =
            (j == 0 ? precise(to_double(n)) : dot_precisely(block.column(i), no_low_parts, block.column(j), n))
                .normalised();
    }
  }

  Precise& entry(Index i, Index j) { return at(entries_, j * (j + 1) / 2 + i); }

  /// Eliminates, and returns whether enough digits survive. Their share is at least the equilibrated determinant times
  /// the share of a column's squares that centring leaves.
  bool eliminate(double alpha) {
    double surviving = 1;
    std::array<double, most_columns> diagonal{};
    for (Index j = 1; j <= target_; ++j) {
      const double raw = rounded(entry(j, j));
      const double centred = first_ == 0 ? raw - square(rounded(entry(0, j))) / rounded(entry(0, 0)) : raw;
      if (!(raw > 1e-100 && raw < 1e100 && alpha < 1e100)) return false;
      surviving = std::min(surviving, centred / raw);
      at(diagonal, j) = centred + alpha;
      if (j < target_) entry(j, j) = (entry(j, j) + precise(alpha)).normalised();
    }
    for (Index k = first_; k < target_; ++k) {
      if (k > 0) surviving *= rounded(entry(k, k)) / at(diagonal, k);
      if (!(surviving > 1e-12)) return false;
      for (Index i = k + 1; i < target_; ++i) {
        const Precise factor = quotient(entry(k, i), entry(k, k));
        for (Index j = i; j <= target_; ++j) entry(i, j) = minus_product(entry(i, j), factor, entry(k, j));
      }
    }
    return true;
  }

  LinearFits substitute() {
    std::array<Precise, most_columns> solution;
    for (Index k = target_ - 1; k >= first_; --k) {
      Precise rest = entry(k, target_);
      for (Index j = k + 1; j < target_; ++j) rest = minus_product(rest, entry(k, j), at(solution, j));
      at(solution, k) = quotient(rest, entry(k, k));
    }
    LinearFits fits;
    fits.features = consecutive(target_ - 1);
    fits.centre.resize(target_ - 1);
    fits.coefficients.resize(target_ - 1, 1);
    Precise level = solution[0];
    for (Index j = 1; j < target_; ++j) {
      fits.centre[j - 1] = first_ == 0 ? rounded(entry(0, j)) / rounded(entry(0, 0)) : 0;
      fits.coefficients(j - 1, 0) = rounded(at(solution, j));
      level = level + at(solution, j) * Single{fits.centre[j - 1]};
    }
    fits.intercepts = filled(1, rounded(solution[0]));
    fits.levels = filled(1, rounded(level));
    return fits;
  }

  /// sum - a b
  FOLDWISE_OUT_OF_LINE static Precise minus_product(const Precise& sum, const Precise& a, const Precise& b) {
    return (sum + a * Single{-b.high.lanes} + precise(0, -a.high.lanes * b.low.lanes)).normalised();
  }

  static Precise quotient(const Precise& a, const Precise& b) {
    const double leading = a.high.lanes / b.high.lanes;
    return precise(leading, rounded(minus_product(a, b, precise(leading))) / b.high.lanes);
  }

  Index first_;
  Index target_;
  std::array<Precise, most_columns*(most_columns + 1) / 2> entries_;  ///< The upper triangle, by columns.
};

}  // namespace foldwise::detail
