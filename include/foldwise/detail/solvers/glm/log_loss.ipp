#include <foldwise/core/errors.hpp>
#include <foldwise/detail/kernels/softmax.hpp>
#include <foldwise/detail/solvers/glm/log_loss.hpp>
#include <numbers>

namespace foldwise::detail {

/// The negative log likelihood of logistic regression: binary with one output, or multinomial with one per class.
class LogisticLoss final : public Loss {
 public:
  /// `truth` has each row's position in `classes`.
  LogisticLoss(Classes classes, VectorXd truth, VectorXd weights, bool balanced)
      : classes_(std::move(classes)),
        truth_(std::move(truth)),
        weights_(std::move(weights)),
        totals_(filled(classes_.size(), 0)),
        is_balanced_(balanced) {
    for (Index i = 0; i < truth_.size(); ++i) totals_[class_of(i)] += weights_[i];
    if (!balanced) return;
    const double share = sum_of(totals_) / to_double(classes_.size());
    for (Index i = 0; i < truth_.size(); ++i) weights_[i] *= share / totals_[class_of(i)];
    totals_ = filled(classes_.size(), share);
  }

  [[nodiscard]] Index outputs() const override { return classes_.size() == 2 ? 1 : classes_.size(); }
  [[nodiscard]] const VectorXd& weights() const override { return weights_; }

  void set_link(LinearFits& fits) const override {
    fits.link = Link::logit;
    fits.classes = classes_;
  }

  double value_and_slopes(Index first_row, View scores) const override {
    return log_loss_and_slopes(scores, &truth_[first_row], &weights_[first_row]);
  }

  void curvatures(Index first_row, ConstView scores, bool mixed,
                  Callback<void(Index, Index, const VectorXd&)> visit) const override {
    // This keeps the Hessian definite where every probability has underflowed.
    constexpr double least_curvature = 1e-40;
    const MatrixXd p = probabilities_of(scores);
    // The values are p[k] p[l], and on the diagonal p[k] times the sum of the others, since 1 - p[k] would cancel.
    const auto visit_pair = [&](Index k, Index l) {
      VectorXd values = filled(p.rows(), 0);
      for (Index other = 0; other < p.cols(); ++other) {
        if (k == l ? other != k : other == l) add_scaled(values.data(), 1, &p(0, other), p.rows());
      }
      set_products(values.data(), values.data(), &p(0, k), p.rows());
      if (k == l) shift_and_scale(values.data(), least_curvature, 1, 0, p.rows());
      set_products(values.data(), values.data(), &weights_[first_row], p.rows());
      visit(k, l, values);
    };
    for (Index k = 0; k < outputs(); ++k) {
      visit_pair(k, k);
      for (Index l = 0; mixed && l < k; ++l) visit_pair(k, l);
    }
  }

  [[nodiscard]] VectorXd null_scores() const override {
    VectorXd logs(totals_.size());
    for (Index k = 0; k < logs.size(); ++k) logs[k] = std::log(totals_[k]);
    if (outputs() == 1) return filled(1, logs[1] - logs[0]);
    add_scaled(logs, -1, filled(logs.size(), sum_of(logs) / to_double(logs.size())));
    return logs;
  }

  [[nodiscard]] double null_curvature() const override {
    const double share = least_of(totals_) / sum_of(totals_);
    return share * (1 - share);
  }

  /// The bound is 1 / 4, or 1 / 2 under a softmax. Balancing moves the centre of the rows, which at most doubles it.
  [[nodiscard]] double greatest_curvature() const override {
    return (outputs() == 1 ? 0.25 : 0.5) * (is_balanced_ ? 2 : 1);
  }

  /// The changes must favour some rows' own classes and, but for rounding, harm none.
  [[nodiscard]] bool falls_for_ever(ConstView changes) const override {
    double least = 0;
    double greatest = 0;
    for (Index i = 0; i < changes.rows; ++i) {
      for (Index k = 0; k < changes.cols; ++k) {
        const double gain =
            changes.cols == 1 ? (2 * truth_[i] - 1) * changes(i, 0) : changes(i, class_of(i)) - changes(i, k);
        least = std::min(least, gain);
        greatest = std::max(greatest, gain);
      }
    }
    return greatest > 0.01 && least >= -1e-11 * greatest;
  }

  /// A row on the decision boundary costs its weight times log 2, so below that every row is classified correctly.
  [[nodiscard]] bool proves_no_minimum(double value) const override {
    return value < least_of(weights_) * std::numbers::ln2 / 2;
  }

  [[nodiscard]] std::string_view cause_of_no_minimum() const override { return "separation of the classes"; }

 private:
  [[nodiscard]] Index class_of(Index row) const { return static_cast<Index>(truth_[row]); }

  Classes classes_;
  VectorXd truth_;
  VectorXd weights_;
  VectorXd totals_;  ///< The weight of each class.
  bool is_balanced_;
};

FOLDWISE_ENTRY std::unique_ptr<const Loss> log_loss_on(const TrainingSet& set, bool balanced) {
  const Dataset& data = set.data();
  const IndexSpan rows = set.row_indices();
  // Rows without weight are no part of the model, but their labels must be valid too.
  if (data.weights != nullptr) static_cast<void>(classes_in(data));
  Classes classes;
  for (const Index row : rows) classes.include(data.caller, "y", row, data.y(row, 0));
  if (classes.size() < 2) {
    throw TooFewClasses(join({data.caller, ": y has only one class, ", classes.label(0),
                              ", in the training rows; classification needs at least two"}));
  }
  VectorXd truth(set.rows());
  for (Index i = 0; i < truth.size(); ++i) truth[i] = to_double(classes.find(data.y(at(rows, i), 0)));
  return std::make_unique<LogisticLoss>(std::move(classes), std::move(truth), data.weights_of(rows), balanced);
}

}  // namespace foldwise::detail
