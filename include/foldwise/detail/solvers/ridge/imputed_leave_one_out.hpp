#pragma once

#include <foldwise/detail/base/parallel_for.hpp>
#include <foldwise/detail/data/summarise.hpp>
#include <foldwise/detail/kernels/simd.hpp>
#include <foldwise/extending/fast_paths.hpp>

namespace foldwise::detail {

/// Leave-one-out for ridge on features whose gaps are filled with their means. Without a row, such a mean moves by
/// some delta, and the feature gains delta times the indicator of its gaps. The normal equations without the row
/// therefore follow from the moments of the features and the indicators. They are eliminated directly, for a pack of
/// rows at a time, which suits few features.
class ImputedLeaveOneOut {
 public:
  /// Whether this is faster than a search's own work on each fold.
  static bool suits(const LeaveOneOutRequest& request) {
    const Index p = request.set.features();
    return request.set.targets() == 1 && p <= 64 && p * std::ssize(request.alphas) <= 4000;
  }

  ImputedLeaveOneOut(const LeaveOneOutRequest& request, bool fit_intercept, std::vector<MeanFill> fills)
      : request_(request),
        data_(request.set.data()),
        rows_(request.set.row_indices()),
        p_(data_.features()),
        fit_intercept_(fit_intercept),
        fills_(std::move(fills)),
        all_(width()) {}

  void run() {
    const Index blocks = divide_up(std::ssize(rows_), block_rows);
    Scratch scratch;
    for (Index block = 0; block < blocks; ++block) {
      const IndexSpan some = slice(rows_, block * block_rows, block_rows);
      all_.add_rows(read(some, scratch), data_.weights_of(some).data(), data_.roots_of(some).data());
    }
    mirror_lower(all_.scatter.values);
    const double per_row = 500 + square(to_double(p_)) * (4 + to_double(p_ * std::ssize(request_.alphas)) / 30);
    parallel_for(blocks, threads_for(blocks, per_row * to_double(std::ssize(rows_))),
                 [&](Index block, Index /*worker*/) {
                   data_.poll();
                   predict(slice(rows_, block * block_rows, block_rows));
                 });
  }

 private:
  static constexpr Index block_rows = 256;
  static constexpr Index lanes = 8;  ///< The rows whose systems are interleaved.
  /// A difference that keeps less than this share of its terms is left to a refit.
  static constexpr double least_share = 1e-5;

  /// The columns are the features, the target and the indicators.
  [[nodiscard]] Index width() const { return p_ + 1 + std::ssize(fills_); }

  [[nodiscard]] View read(IndexSpan rows, Scratch& scratch) const {
    const View block = scratch.block(std::ssize(rows), width());
    data_.read(rows, consecutive(p_ + 1), block.column_range(0, p_ + 1));
    for (Index k = p_ + 1; const MeanFill& fill : fills_) {
      data_.x->read(rows, {&fill.input, 1}, block.column_range(k, 1));
      for (Index i = 0; i < block.rows; ++i) block(i, k) = is_nan(block(i, k)) ? 1 : 0;
      ++k;
    }
    return block;
  }

  /// A system is the lower triangle of the products of the features, by columns. Each column goes on with that
  /// feature's product with the target, and then its value in the row that is left out.
  [[nodiscard]] Index column_start(Index j) const { return j * (p_ + 2) - j * (j - 1) / 2; }

  void predict(IndexSpan rows) const {
    Scratch scratch;
    const ConstView block = read(rows, scratch);
    const Index alphas = std::ssize(request_.alphas);
    MatrixXd predictions(alphas, block.rows);
    MatrixXd systems = zeros(lanes, column_start(p_));
    MatrixXd work = systems;
    Workspace workspace{all_, VectorXd(width())};
    std::array<double, lanes> levels{};
    std::array<double, lanes> sums{};
    for (Index first = 0; first < block.rows; first += lanes) {
      const Index count = std::min(lanes, block.rows - first);
      for (Index lane = 0; lane < count; ++lane) {
        leave_out(block.row_range(first + lane, 1), data_.weight(at(rows, first + lane)), workspace);
        at(levels, lane) = pose_system(workspace, view(systems).row_range(lane, 1));
      }
      for (Index a = 0; a < alphas; ++a) {
        eliminate(systems, at(request_.alphas, a), work, sums.data());
        for (Index lane = 0; lane < count; ++lane) predictions(a, first + lane) = at(levels, lane) + at(sums, lane);
      }
      // The pivots are least at the last alpha.
      for (Index lane = 0; lane < count; ++lane) {
        for (Index j = 0; j < p_; ++j) {
          if (!(work(lane, column_start(j)) > least_share * systems(lane, column_start(j))))
            predictions(0, first + lane) = not_a_number;
        }
      }
    }
    request_.deliver(rows, 0, predictions);
  }

  struct Workspace {
    MomentSummary others;  ///< The moments without the row, with both triangles.
    VectorXd deviations;   ///< The row, less the means of the others.
    bool is_accurate = true;
  };

  void leave_out(ConstView row, double weight, Workspace& workspace) const {
    Centre& centre = workspace.others.centre;
    MatrixXd& products = workspace.others.scatter.values;
    VectorXd& deviations = workspace.deviations;
    const double total = all_.centre.weight;
    centre.weight = total - weight;
    for (Index j = 0; j < width(); ++j) {
      const double deviation = (row(0, j) - all_.centre.origin[j]) - all_.centre.offset[j];
      centre.offset[j] = all_.centre.offset[j] - deviation * weight / centre.weight;
      deviations[j] = deviation * total / centre.weight;
    }
    workspace.is_accurate = centre.weight > total / 2;
    const double factor = weight * centre.weight / total;
    for (Index j = 0; j < width(); ++j) {
      for (Index i = 0; i < width(); ++i)
        products(i, j) = all_.scatter.values(i, j) - factor * deviations[i] * deviations[j];
    }
    for (Index k = p_ + 1; const MeanFill& fill : fills_) {
      const Index indicator = k++;
      if (row(0, indicator) == 1) continue;
      const Index j = fill.feature;
      const double observed = total * (1 - all_.centre.mean(indicator)) - weight;
      workspace.is_accurate = workspace.is_accurate && observed > least_share * total;
      const double delta = -deviations[j] * factor / observed;
      for (Index i = 0; i < width(); ++i) products(i, j) += delta * products(i, indicator);
      for (Index i = 0; i < width(); ++i) products(j, i) += delta * products(indicator, i);
      centre.offset[j] += delta * centre.mean(indicator);
      deviations[j] -= delta * centre.mean(indicator);
    }
    for (Index j = 0; j <= p_; ++j)
      workspace.is_accurate = workspace.is_accurate && products(j, j) >= least_share * all_.scatter.values(j, j);
  }

  /// Fills in the system behind the scaler of the other rows. Returns the prediction at their centre, or NaN.
  double pose_system(const Workspace& workspace, View system) const {
    if (!workspace.is_accurate) return not_a_number;
    const Centre& centre = workspace.others.centre;
    const MatrixXd& products = workspace.others.scatter.values;
    AffineMap map;
    if (request_.fit_map != nullptr) {
      SquareSummary squares(0);
      squares.centre = centre;
      squares.scatter.values = to_matrix(diagonal_of(products));
      map = (*request_.fit_map)(ColumnSummary(std::move(squares), p_));
    }
    const auto scale = [&](Index j) { return j < map.scale.size() ? map.scale[j] : 1; };
    // Without an intercept, the products are taken about the scaler's shift, and not about the mean.
    const auto gap = [&](Index j) {
      return fit_intercept_ ? 0 : centre.mean(j) - (j < map.shift.size() ? map.shift[j] : 0);
    };
    for (Index j = 0, place = 0; j < p_; ++j) {
      for (Index i = j; i <= p_; ++i)
        system(0, place++) = (products(i, j) + centre.weight * gap(i) * gap(j)) * scale(i) * scale(j);
      system(0, place++) = (workspace.deviations[j] + gap(j)) * scale(j);
    }
    return fit_intercept_ ? centre.mean(p_) : 0;
  }

  /// Sets each of `results` to a' (M + alpha)^-1 b for its system. The pivots are left in `work`.
  void eliminate(const MatrixXd& systems, double alpha, MatrixXd& work, double* results) const {
    for_each_pack(
        lanes, [p = p_, alpha, results, given = systems.data(), w = work.data()]<class P>(Index lane) FOLDWISE_INLINE {
          P sum = P::all(0);
          const double* from = given + lane;  // The first step reads the system itself, which spares a copy.
          double* to = w + lane;
          for (Index height = p + 2; height > 2; --height) {
            const P pivot = P::load(from) + P::all(alpha);
            pivot.store(to);
            const P negated_inverse = P::all(-1) / pivot;
            sum = sum - P::load(from + (height - 2) * lanes) * P::load(from + (height - 1) * lanes) * negated_inverse;
            for (Index k = 1, later = height * lanes; k < height - 2; ++k) {
              const P factor = P::load(from + k * lanes) * negated_inverse;
              for (Index i = k; i < height; ++i, later += lanes)
                P::load(from + later).plus_product(factor, P::load(from + i * lanes)).store(to + later);
            }
            from = to += height * lanes;
          }
          sum.store(results + lane);
        });
  }

  const LeaveOneOutRequest& request_;
  const Dataset& data_;
  IndexSpan rows_;
  Index p_;
  bool fit_intercept_;
  std::vector<MeanFill> fills_;
  MomentSummary all_;
};

}  // namespace foldwise::detail
