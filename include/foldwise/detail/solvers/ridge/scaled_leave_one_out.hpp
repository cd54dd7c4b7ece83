#pragma once

#include <foldwise/detail/solvers/ridge/band_inverse.hpp>

namespace foldwise::detail {

/// Leave-one-out for ridge behind a scaler. Without row i the scaler's factors change, which turns the penalty alpha I
/// into alpha (I - E) for a diagonal E of order 1 / n. With H = (M + alpha)^-1 and z = H a for the row a, the series
///     u = z + alpha H E u
/// gives the row's leverage as a . z + alpha z . E u, and its fitted value as a . w + alpha w . E u.
class ScaledLeaveOneOut {
 public:
  /// Computes E for each of these `rows`, by refitting the scaler to the summary of all the other rows.
  ScaledLeaveOneOut(const CentredProblem& problem, const RidgeSystem& system,
                    Callback<AffineMap(const ColumnSummary&)> fit_map, IndexSpan rows)
      : system_(system), changes_(zeros(std::ssize(rows), std::ssize(system.features()))), usable_(rows.size(), 1) {
    const SquareSummary& all = problem.set().summary().sums();
    const Index p = problem.features();
    MatrixXd raw(std::ssize(rows), p);
    problem.data().read(rows, consecutive(p), raw);
    for (Index i = 0; i < raw.rows(); ++i) {
      const double weight = problem.data().weight(at(rows, i));
      SquareSummary others = all;
      others.centre.weight -= weight;
      for (Index j = 0; j < p; ++j) {
        const double deviation = (raw(i, j) - all.centre.origin[j]) - all.centre.offset[j];
        const double mean_shift = deviation * weight / others.centre.weight;
        others.centre.offset[j] -= mean_shift;
        others.scatter.values[j] = std::max(0.0, all.scatter.values[j] - all.centre.weight * mean_shift * deviation);
      }
      record(i, problem, fit_map(ColumnSummary(std::move(others), p)));
    }
  }

  /// Whether the row changes the scales little enough for the series to converge quickly.
  [[nodiscard]] bool is_usable(Index row) const { return at(usable_, row) != 0; }

  /// Given U = a V, corrects the leverages, rows x nodes, and the fitted values, which have each node's targets in
  /// turn.
  void correct(const BandInverse& inverse, const MatrixXd& u, MatrixXd& leverages, MatrixXd& fitted) const {
    constexpr double negligible = 3e-11;
    const ConstView v = inverse.vectors;
    const Index targets = fitted.cols() / leverages.cols();
    const MatrixXd solutions = product(v, inverse.coordinates);
    for (Index node = 0; node < leverages.cols(); ++node) {
      const double alpha = at(inverse.nodes.nodes(), node);
      if (alpha == 0) continue;
      // A bound on alpha H, so that each term of the series is at most `damping` times E times the last.
      const double damping = system_.has_basis() ? 1 : alpha / (alpha + inverse.least_eigenvalue);
      if (damping * largest_change_ < epsilon) continue;
      const auto times_h = [&](MatrixXd rotated) {
        at(inverse.middles, node).solve_rows(rotated);
        return product(rotated, v.transposed());
      };
      const MatrixXd z = times_h(u);
      MatrixXd changed = times_changes(z);
      double error = damping * dot(changed.data(), changed.data(), z.size()) / dot(z.data(), z.data(), z.size());
      while (error > negligible) {
        error *= damping * largest_change_;
        MatrixXd next = z;
        add_scaled(next.data(), alpha, times_h(product(changed, v)).data(), next.size());
        if (system_.has_basis()) {  // outside the basis, alpha H is the identity
          add_scaled(next.data(), 1, changed.data(), next.size());
          add_product(next, view(product(changed, system_.basis())), view(system_.basis()).transposed(), -1);
        }
        changed = times_changes(std::move(next));
      }
      add_product(view(fitted).column_range(node * targets, targets), changed,
                  view(solutions).column_range(node * targets, targets), alpha);
      set_products(changed.data(), changed.data(), z.data(), z.size());
      add_product(view(leverages).column_range(node, 1), changed, view(filled(z.cols(), alpha)));
    }
  }

 private:
  void record(Index row, const CentredProblem& problem, const AffineMap& map) {
    constexpr double most_change = 0.25;
    double largest = 0;
    for (Index k = 0; k < changes_.cols(); ++k) {
      const Index j = at(system_.features(), k);
      changes_(row, k) = 1 - square(problem.centring().scale[j] / map.scale[j]);
      if (!(std::abs(changes_(row, k)) <= most_change)) at(usable_, row) = 0;
      largest = std::max(largest, std::abs(changes_(row, k)));
    }
    if (is_usable(row)) {
      largest_change_ = std::max(largest_change_, largest);
    } else {
      for (Index k = 0; k < changes_.cols(); ++k) changes_(row, k) = 0;
    }
  }

  [[nodiscard]] MatrixXd times_changes(MatrixXd matrix) const {
    set_products(matrix.data(), matrix.data(), changes_.data(), matrix.size());
    return matrix;
  }

  const RidgeSystem& system_;
  MatrixXd changes_;  ///< Row i is the diagonal of row i's E.
  std::vector<char> usable_;
  double largest_change_ = 0;
};

}  // namespace foldwise::detail
