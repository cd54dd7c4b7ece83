#pragma once

#include <foldwise/detail/solvers/glm/row_blocks.hpp>
#include <foldwise/detail/solvers/lasso/penalty.hpp>

namespace foldwise::detail {

/// A loss plus alpha sum of (l1 |x| + l2 x^2 / 2), on some of the features. A point x holds, for each output in
/// turn, the coefficients of those features and then the intercept.
class GlmObjective {
 public:
  GlmObjective(const CentredProblem& problem, const Loss& loss, const ElasticNetPenalty& penalty,
               const RowBlocks& design)
      : problem_(problem),
        loss_(loss),
        penalty_(penalty),
        design_(design),
        l1_(filled(size(), 0)),
        l2_(l1_),
        lengths_(filled(size(), std::sqrt(problem.weight()))) {
    for (Index i = 0; i < size(); ++i) {
      if (is_intercept(i)) continue;
      const Index feature = feature_at(i % width());
      l1_[i] = penalty.l1(feature);
      l2_[i] = penalty.l2(feature);
      lengths_[i] = problem.norms()[feature];
    }
  }

  [[nodiscard]] const CentredProblem& problem() const { return problem_; }
  [[nodiscard]] const Loss& loss() const { return loss_; }
  [[nodiscard]] const ElasticNetSettings& settings() const { return penalty_.settings(); }
  [[nodiscard]] const RowBlocks& design() const { return design_; }
  [[nodiscard]] Index outputs() const { return loss_.outputs(); }
  [[nodiscard]] Index width() const { return design_.width(); }
  [[nodiscard]] Index size() const { return width() * outputs(); }
  [[nodiscard]] bool is_intercept(Index i) const { return i % width() == width() - 1; }
  [[nodiscard]] const VectorXd& l1() const { return l1_; }
  [[nodiscard]] const VectorXd& l2() const { return l2_; }
  /// The length of each coordinate's weighted column.
  [[nodiscard]] const VectorXd& lengths() const { return lengths_; }
  [[nodiscard]] bool is_bounded(Index i) const { return settings().positive && !is_intercept(i); }
  /// Whether the penalty of coordinate i is not differentiable at zero.
  [[nodiscard]] bool has_kink(Index i, double alpha) const { return alpha * l1_[i] > 0 || is_bounded(i); }
  [[nodiscard]] bool is_smooth(double alpha) const { return !settings().positive && alpha * settings().l1_ratio == 0; }

  [[nodiscard]] Index unpenalised_coefficients(double alpha) const {
    Index count = -outputs();
    for (Index i = 0; i < size(); ++i) count += alpha * (l1_[i] + l2_[i]) == 0 ? 1 : 0;
    return count;
  }

  /// Views points, which are columns, as the matrix W in the scores [X 1] W.
  [[nodiscard]] ConstView as_coefficients(ConstView points) const {
    return {points.data, width(), outputs() * points.cols, 1, width()};
  }

  /// For each column of `points`, the gradient of the loss and, below it, the loss. The rows' scores are left in
  /// `kept`, each point's outputs in turn.
  [[nodiscard]] MatrixXd losses(const MatrixXd& points, View kept) const {
    const MatrixXd sums = design_.pass(as_coefficients(points), [&](Index first_row, View scores, View totals) {
      copy(scores, kept.row_range(first_row, scores.rows));
      for (Index k = 0; k < scores.cols; k += outputs()) {
        totals(0, k) += loss_.value_and_slopes(first_row, scores.column_range(k, outputs()));
      }
    });
    MatrixXd result(size() + 1, points.cols());
    for (Index c = 0; c < points.cols(); ++c) {
      copy(view(sums).block(0, c * outputs(), width(), outputs()), {&result(0, c), width(), outputs(), 1, width()});
      result(size(), c) = sums(width(), c * outputs());
    }
    return result;
  }

  /// Returns a solution as a point. The intercepts of a solution are the coefficients of a feature after the last.
  [[nodiscard]] VectorXd to_point(const SparseSolution& solution) const {
    VectorXd x = filled(size(), 0);
    for (Index i = 0; i < solution.size(); ++i) {
      const Index c = at(solution.features, i);
      const Index place = place_in(design_.features(), c / outputs());
      if (feature_at(place) == c / outputs()) x[c % outputs() * width() + place] = at(solution.values, i);
    }
    return x;
  }

  /// The inverse of `to_point`. The result ends with all the intercepts, even if they are zero.
  [[nodiscard]] SparseSolution to_solution(const VectorXd& x) const {
    SparseSolution solution;
    for (Index place = 0; place < width(); ++place) {
      for (Index k = 0; k < outputs(); ++k) {
        const double value = x[k * width() + place];
        if (value != 0 || is_intercept(place)) solution.add(feature_at(place) * outputs() + k, value);
      }
    }
    return solution;
  }

  [[nodiscard]] double penalty(const VectorXd& x, double alpha) const {
    double sum = 0;
    for (Index i = 0; i < x.size(); ++i) sum += l1_[i] * std::abs(x[i]) + l2_[i] * square(x[i]) / 2;
    return alpha * sum;
  }

  /// Whether the objective falls for ever along the unpenalised part of `direction`.
  [[nodiscard]] bool falls_for_ever(VectorXd direction, double alpha) const {
    for (Index i = 0; i < size(); ++i) direction[i] = alpha * (l1_[i] + l2_[i]) == 0 ? direction[i] : 0;
    return loss_.falls_for_ever(view(design_.scores(as_coefficients(direction))));
  }

 private:
  [[nodiscard]] Index feature_at(Index place) const {
    return is_intercept(place) ? problem_.features() : at(design_.features(), place);
  }

  const CentredProblem& problem_;
  const Loss& loss_;
  const ElasticNetPenalty& penalty_;
  const RowBlocks& design_;
  VectorXd l1_;
  VectorXd l2_;
  VectorXd lengths_;
};

}  // namespace foldwise::detail
