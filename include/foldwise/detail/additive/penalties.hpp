#pragma once

#include <foldwise/additive/additive_term.hpp>
#include <foldwise/core/errors.hpp>
#include <foldwise/detail/algebra/triangular.hpp>
#include <foldwise/detail/features/b_splines.hpp>
#include <foldwise/detail/search/fold_summaries.hpp>

namespace foldwise::detail {

/// The penalty w' (weight S + ridge) w, on consecutive features.
struct PenaltyBlock {
  Index first;
  Index size;
  MatrixXd shape;  ///< S. It is empty for the identity.
  double ridge = 0;
};

/// The S of a cubic spline: the squared changes of slope between its coefficients, each times the local distance. That
/// is zero for a straight line and, for even knots, is the penalty of Eilers and Marx. A faint ridge keeps S definite.
inline MatrixXd roughness(const std::vector<double>& knots) {
  const BSplines splines(knots, 3, false);
  const Index size = splines.size();
  // A spline's coefficients are its values at these Greville points if it is a straight line.
  const auto point = [&](Index k) { return (splines.knot(k - 2) + splines.knot(k - 1) + splines.knot(k)) / 3; };
  MatrixXd differences = zeros(size - 2, size);
  for (Index k = 0; k + 2 < size; ++k) {
    const double before = point(k + 1) - point(k);
    const double after = point(k + 2) - point(k + 1);
    const double share = before + after > 0 ? before / (before + after) : 0.5;
    differences(k, k) = 2 * (1 - share);
    differences(k, k + 1) = -2;
    differences(k, k + 2) = 2 * share;
  }
  MatrixXd result = gram(differences);
  // The gentlest curve has an eigenvalue of about 500 / size^4.
  for (Index k = 0; k < size; ++k) result(k, k) += 1e-4 / square(square(to_double(size)));
  return result;
}

/// A ridge regression whose penalty is a weighted sum of blocks.
class BlockRidge {
 public:
  /// `moments` are those of the features and one target. It borrows the blocks.
  BlockRidge(MomentSummary moments, const std::vector<PenaltyBlock>& blocks)
      : moments_(std::move(moments)), blocks_(&blocks) {
    mirror_lower(moments_.scatter.values);
  }

  [[nodiscard]] const Centre& centre() const { return moments_.centre; }
  [[nodiscard]] Index size() const { return moments_.columns() - 1; }

  [[nodiscard]] double squared_error(const VectorXd& coefficients) const {
    VectorXd v = filled(size() + 1, -1);
    std::copy_n(coefficients.data(), size(), v.data());
    return std::max(dot(v, product(moments_.scatter.values, v)), epsilon * moments_.scatter.values(size(), size()));
  }

  /// A block's mean sum of squares, which is the natural unit of its weight.
  [[nodiscard]] double unit_of(const PenaltyBlock& block) const {
    const double sum = sum_of(
        to_matrix(diagonal_of(view(moments_.scatter.values).block(block.first, block.first, block.size, block.size))));
    return sum > 0 ? sum / to_double(block.size) : 1;
  }

  /// Returns the coefficients, and keeps the factor for `solve_again` and `freedoms`.
  [[nodiscard]] VectorXd solve(const VectorXd& weights) {
    factor_ = to_matrix(view(moments_.scatter.values).block(0, 0, size(), size()));
    for (Index b = 0; const PenaltyBlock& block : *blocks_) {
      const double weight = weights[b++];
      // This floor keeps the matrix definite in floating point, whatever the weight.
      const double floor = 1e-10 * unit_of(block);
      for (Index k = 0; k < block.size; ++k) {
        double* column = &factor_(block.first, block.first + k);
        if (block.shape.size() > 0) add_scaled(column, weight, &block.shape(0, k), block.size);
        column[k] += floor + block.ridge + (block.shape.size() > 0 ? 0 : weight);
      }
    }
    if (!cholesky_in_place(factor_))
      throw ConvergenceError("AdditiveModel::fit: the penalised products cannot be factored");
    return solve_again(to_matrix(view(moments_.scatter.values).block(0, size(), size(), 1)));
  }

  [[nodiscard]] VectorXd solve_again(VectorXd right_side) const {
    solve_factored(factor_, right_side.data());
    return right_side;
  }

  /// The diagonal of (M + S)^-1 M, whose sum over some features is their effective degrees of freedom.
  [[nodiscard]] VectorXd freedoms() const {
    MatrixXd hat = to_matrix(view(moments_.scatter.values).block(0, 0, size(), size()));
    solve_factored(factor_, view(hat));
    return to_matrix(diagonal_of(hat));
  }

 private:
  MomentSummary moments_;
  const std::vector<PenaltyBlock>* blocks_;
  MatrixXd factor_;
};

/// u' S v on a block.
inline double penalty_product(const PenaltyBlock& block, const VectorXd& u, const VectorXd& v) {
  if (block.shape.size() == 0) return dot(u.data() + block.first, v.data() + block.first, block.size);
  return dot(u.data() + block.first, product(block.shape, view(v).row_range(block.first, block.size)).data(),
             block.size);
}

/// Chooses the weights of all the blocks at once, by likelihood and then by the cross-validated squared error. From the
/// moments of a fold, that error and its gradient in the weights' logarithms cost one factorisation.
class PenaltyTuner {
 public:
  /// Makes the pass over the data. It borrows the blocks.
  static PenaltyTuner from(const Dataset& data, const Folds& folds, const std::vector<PenaltyBlock>& blocks) {
    check_memory(data.caller, "the products of the terms on every fold",
                 to_double(4 * folds.count() + 4) * bytes_of(data.columns(), data.columns()), data.memory_limit);
    const auto summaries = FoldSummaries::compute(data, folds, true);
    if (summaries == nullptr || !summaries->has_test_moments())
      reject(data.caller, "the splits must cut the rows into at most ", RowGroups::most_groups,
             " groups without repeats, as those of KFold do");
    const auto moments_of = [&](Index fold) {
      return FoldSummaries::Rows(*summaries, fold).moments(data.features()).value();
    };
    PenaltyTuner tuner(BlockRidge(moments_of(all_rows), blocks), blocks);
    for (Index fold = 0; fold < folds.count(); ++fold) {
      BlockRidge training(moments_of(fold), blocks);
      MomentSummary test = summaries->test_moments(fold, data.features());
      if (training.centre().rows == 0 || test.centre.rows == 0) continue;
      tuner.test_rows_ += to_double(test.centre.rows);
      MatrixXd products = products_about(training.centre(), std::move(test));
      tuner.folds_.push_back({std::move(training), std::move(products)});
    }
    if (tuner.folds_.empty()) reject(data.caller, "no split has weight in both its training rows and its test rows");
    return tuner;
  }

  /// The problem on all the rows.
  [[nodiscard]] BlockRidge& whole() { return whole_; }

  /// Returns the best weights that it finds. The cross-validated error is a noisy guide, so it is traded against the
  /// distance from the likeliest weights: it prevails only where it is clearly lower, as when rows come in groups.
  /// Each logarithm moves against the sign of its slope, by a step that grows while the sign holds (Rprop).
  [[nodiscard]] VectorXd tune(const VectorXd& start, const Dataset& data) {
    constexpr int most_steps = 30;
    // Moving a logarithm by m has to gain the error of stiffness log(1 + m^2) rows.
    constexpr double stiffness = 3;
    const Index count = std::ssize(*blocks_);
    const VectorXd likeliest = likeliest_weights(start, data);
    VectorXd moves = filled(count, 0);
    VectorXd steps = filled(count, 0.5);
    VectorXd earlier_slopes = moves;
    VectorXd best = likeliest;
    double least_cost = infinity;
    for (int step = 0; step < most_steps && greatest_of(steps) > 0.2; ++step) {
      data.poll();
      VectorXd weights = likeliest;
      for (Index b = 0; b < count; ++b) weights[b] *= std::exp(moves[b]);
      const VectorXd errors = error_and_slopes(weights);
      if (!(errors[count] > 0)) break;
      double cost = test_rows_ * std::log(errors[count]);
      for (Index b = 0; b < count; ++b) cost += stiffness * std::log1p(square(moves[b]));
      if (cost < least_cost) best = weights;
      least_cost = std::min(least_cost, cost);
      for (Index b = 0; b < count; ++b) {
        const double slope = test_rows_ * errors[b] / errors[count] + 2 * stiffness * moves[b] / (1 + square(moves[b]));
        const double agreement = slope * std::exchange(earlier_slopes[b], slope);
        steps[b] = std::min({3.0,
                             steps[b] * (agreement > 0   ? 1.3
                                         : agreement < 0 ? 0.5
                                                         : 1),
                             std::max(0.05, std::abs(slope) / stiffness / 2)});
        moves[b] -= std::copysign(steps[b], slope);
      }
    }
    return best;
  }

 private:
  struct Fold {
    BlockRidge training;
    MatrixXd test;  ///< The products of the test rows about the training means, in both triangles.
  };

  PenaltyTuner(BlockRidge whole, const std::vector<PenaltyBlock>& blocks)
      : whole_(std::move(whole)), blocks_(&blocks) {}

  /// The weights of greatest restricted likelihood (REML) on all the rows, by the iteration of Fellner and Schall. It
  /// begins at `start` if that is not empty.
  [[nodiscard]] VectorXd likeliest_weights(const VectorXd& start, const Dataset& data) {
    constexpr int most_steps = 30;
    const Index count = std::ssize(*blocks_);
    VectorXd weights = start.size() > 0 ? start : VectorXd(count);
    for (Index b = 0; start.size() == 0 && b < count; ++b) weights[b] = whole_.unit_of(at(*blocks_, b)) / 100;
    VectorXd earlier = filled(count, infinity);
    for (int step = 0; step < most_steps; ++step) {
      data.poll();
      const VectorXd w = whole_.solve(weights);
      const VectorXd freedoms = whole_.freedoms();
      const double noise =
          whole_.squared_error(w) / std::max(1.0, to_double(whole_.centre().rows) - 1 - sum_of(freedoms));
      bool has_settled = true;
      for (Index b = 0; b < count; ++b) {
        const PenaltyBlock& block = at(*blocks_, b);
        const double freedom = sum_of(select(freedoms, consecutive(block.size, block.first)));
        const double size = penalty_product(block, w, w);
        const double unit = whole_.unit_of(block);
        weights[b] = std::clamp(size > 0 && freedom > 0 ? noise * freedom / size : weights[b], 1e-9 * unit, 1e7 * unit);
        has_settled = has_settled && std::abs(freedom - std::exchange(earlier[b], freedom)) < 0.02 + 0.005 * freedom;
      }
      if (has_settled) break;
    }
    return weights;
  }

  static MatrixXd products_about(const Centre& centre, MomentSummary rows) {
    VectorXd gaps(rows.columns());
    for (Index j = 0; j < gaps.size(); ++j)
      gaps[j] = (rows.centre.origin[j] - centre.origin[j]) + (rows.centre.offset[j] - centre.offset[j]);
    mirror_lower(rows.scatter.values);
    add_product(rows.scatter.values, gaps, view(gaps).transposed(), rows.centre.weight);
    return std::move(rows.scatter.values);
  }

  /// The slope along each weight's logarithm, and then the summed squared error. With v = (w, -1), a fold's error is
  /// v' T v. Its slope is -2 weight u' S w, where u solves the fold's system for the leading part of T v.
  [[nodiscard]] VectorXd error_and_slopes(const VectorXd& weights) {
    const Index count = weights.size();
    const Index p = whole_.size();
    const Index folds = std::ssize(folds_);
    MatrixXd by_fold(count + 1, folds);
    parallel_for(folds, threads_for(folds, to_double(folds * p * p) * (3 + to_double(p) / 40)),
                 [&](Index k, Index /*worker*/) {
                   Fold& fold = at(folds_, k);
                   VectorXd v = filled(p + 1, -1);
                   std::copy_n(fold.training.solve(weights).data(), p, v.data());
                   const VectorXd image = product(fold.test, v);
                   const VectorXd u = fold.training.solve_again(to_matrix(view(image).row_range(0, p)));
                   for (Index b = 0; b < count; ++b)
                     by_fold(b, k) = -2 * weights[b] * penalty_product(at(*blocks_, b), u, v);
                   by_fold(count, k) = dot(v, image);
                 });
    return product(by_fold, filled(folds, 1));
  }

  BlockRidge whole_;
  const std::vector<PenaltyBlock>* blocks_;
  std::vector<Fold> folds_;
  double test_rows_ = 0;
};

}  // namespace foldwise::detail
