#pragma once

#include <foldwise/detail/kernels/softmax.hpp>
#include <foldwise/detail/solvers/glm/row_blocks.hpp>
#include <foldwise/detail/solvers/lasso/penalty.hpp>

namespace foldwise::detail {

/// The classes and weights of a training set's rows.
struct LabelledRows {
  /// With `balanced`, the weights are rescaled so that every class has the same total.
  LabelledRows(const TrainingSet& set, bool balanced)
      : truth(set.rows()), weights(set.data().weights_of(set.row_indices())) {
    const Dataset& data = set.data();
    for (const Index row : set.row_indices()) classes.include(data.caller, "y", row, data.y(row, 0));
    if (data.weights != nullptr && !set.is_fold())
      static_cast<void>(Classes(data.caller, "y", {data.y.data, to_size(data.y.rows)}));
    if (classes.size() < 2) {
      throw TooFewClasses(join({data.caller, ": y has only one class, ", classes.label(0),
                                ", in the training rows; classification needs at least two"}));
    }
    totals = filled(classes.size(), 0);
    for (Index i = 0; i < truth.size(); ++i) {
      const Index position = classes.find(data.y(at(set.row_indices(), i), 0));
      truth[i] = to_double(position);
      totals[position] += weights[i];
    }
    if (!balanced) return;
    const double share = sum_of(totals) / to_double(classes.size());
    for (Index i = 0; i < truth.size(); ++i) weights[i] *= share / totals[static_cast<Index>(truth[i])];
    totals.setConstant(share);
  }

  /// The number of scores per row.
  [[nodiscard]] Index outputs() const { return classes.size() == 2 ? 1 : classes.size(); }

  /// Of the intercept-only model.
  [[nodiscard]] VectorXd intercepts() const {
    VectorXd logs(totals.size());
    for (Index k = 0; k < logs.size(); ++k) logs[k] = std::log(totals[k]);
    if (outputs() == 1) return filled(1, logs[1] - logs[0]);
    add_scaled(logs, -1, filled(logs.size(), sum_of(logs) / to_double(logs.size())));
    return logs;
  }

  Classes classes;
  VectorXd truth;  ///< Positions in `classes`.
  VectorXd weights;
  VectorXd totals;  ///< By class.
};

/// The log loss plus alpha sum of (l1 |x| + l2 x^2 / 2), on some of the features. A point x holds, for each output in
/// turn, the coefficients of those features and then the intercept.
class GlmObjective {
 public:
  GlmObjective(const CentredProblem& problem, const LabelledRows& labels, const ElasticNetPenalty& penalty,
               const RowBlocks& design)
      : problem_(problem),
        labels_(labels),
        penalty_(penalty),
        design_(design),
        l1_(filled(size(), 0)),
        l2_(l1_),
        lengths_(filled(size(), std::sqrt(problem.weight()))) {
    for (Index i = 0; i < size(); ++i) {
      if (is_intercept(i)) continue;
      const Index feature = at(design.features(), i % width());
      l1_[i] = penalty.l1(feature);
      l2_[i] = penalty.l2(feature);
      lengths_[i] = problem.norms()[feature];
    }
  }

  [[nodiscard]] const CentredProblem& problem() const { return problem_; }
  [[nodiscard]] const LabelledRows& labels() const { return labels_; }
  [[nodiscard]] const ElasticNetSettings& settings() const { return penalty_.settings(); }
  [[nodiscard]] const RowBlocks& design() const { return design_; }
  [[nodiscard]] Index outputs() const { return labels_.outputs(); }
  [[nodiscard]] Index width() const { return design_.width(); }
  [[nodiscard]] Index size() const { return width() * outputs(); }
  [[nodiscard]] bool is_intercept(Index i) const { return i % width() == width() - 1; }
  [[nodiscard]] const VectorXd& l1() const { return l1_; }
  [[nodiscard]] const VectorXd& l2() const { return l2_; }
  /// Of each coordinate's weighted column.
  [[nodiscard]] const VectorXd& lengths() const { return lengths_; }
  [[nodiscard]] bool is_bounded(Index i) const { return settings().positive && !is_intercept(i); }
  [[nodiscard]] bool has_corner(Index i, double alpha) const { return alpha * l1_[i] > 0 || is_bounded(i); }
  [[nodiscard]] bool is_smooth(double alpha) const { return !settings().positive && alpha * settings().l1_ratio == 0; }

  [[nodiscard]] Index unpenalised_coefficients(double alpha) const {
    Index count = -outputs();
    for (Index i = 0; i < size(); ++i) count += alpha * (l1_[i] + l2_[i]) == 0 ? 1 : 0;
    return count;
  }

  /// Points, which are columns, as the coefficient matrix [X 1] is multiplied by.
  [[nodiscard]] ConstView as_coefficients(ConstView points) const {
    return {points.data, width(), outputs() * points.cols, 1, width()};
  }

  /// For each column of `points`, the gradient of the loss and, below it, the loss. The rows' scores are left in
  /// `kept`, each point's outputs in turn.
  [[nodiscard]] MatrixXd losses(const MatrixXd& points, View kept) const {
    const MatrixXd sums = design_.pass(as_coefficients(points), [&](Index first_row, View scores, View totals) {
      copy(scores, kept.row_range(first_row, scores.rows));
      for (Index k = 0; k < scores.cols; k += outputs()) {
        totals(0, k) += log_loss_and_slopes(scores.column_range(k, outputs()), &labels_.truth[first_row],
                                            &labels_.weights[first_row]);
      }
    });
    MatrixXd result(size() + 1, points.cols());
    for (Index c = 0; c < points.cols(); ++c) {
      copy(view(sums).block(0, c * outputs(), width(), outputs()), {&result(0, c), width(), outputs(), 1, width()});
      result(size(), c) = sums(width(), c * outputs());
    }
    return result;
  }

  [[nodiscard]] double penalty(const VectorXd& x, double alpha) const {
    double sum = 0;
    for (Index i = 0; i < x.size(); ++i) sum += l1_[i] * std::abs(x[i]) + l2_[i] * square(x[i]) / 2;
    return alpha * sum;
  }

  /// Whether the unpenalised part of `direction` favours some rows' own classes and, but for rounding, harms none.
  [[nodiscard]] bool separates(VectorXd direction, double alpha) const {
    for (Index i = 0; i < size(); ++i) direction[i] = alpha * (l1_[i] + l2_[i]) == 0 ? direction[i] : 0;
    const MatrixXd scores = design_.scores(as_coefficients(direction));
    double least = 0;
    double greatest = 0;
    for (Index i = 0; i < scores.rows(); ++i) {
      for (Index k = 0; k < outputs(); ++k) {
        const double truth = labels_.truth[i];
        const double gain =
            outputs() == 1 ? (2 * truth - 1) * scores(i, 0) : scores(i, static_cast<Index>(truth)) - scores(i, k);
        least = std::min(least, gain);
        greatest = std::max(greatest, gain);
      }
    }
    return greatest > 0.01 && least >= -1e-11 * greatest;
  }

 private:
  const CentredProblem& problem_;
  const LabelledRows& labels_;
  const ElasticNetPenalty& penalty_;
  const RowBlocks& design_;
  VectorXd l1_;
  VectorXd l2_;
  VectorXd lengths_;
};

}  // namespace foldwise::detail
