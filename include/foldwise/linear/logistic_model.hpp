#pragma once

#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/data/fit_operations.hpp>
#include <foldwise/detail/data/source_of.hpp>
#include <foldwise/detail/fitting/prediction.hpp>
#include <foldwise/detail/kernels/softmax.hpp>

namespace foldwise {

/// A fitted logistic regression. With two classes it has one score, the log odds of the greater label; with more it has
/// one per class.
class LogisticModel {
 public:
  using fast_paths_of = LogisticModel;
  static constexpr bool accepts_sparse = true;

  LogisticModel(LinearFits fits, Index features) : fits_(detail::with_every_feature(std::move(fits), features)) {
    fits_.link = Link::logit;
  }

  /// The labels, in ascending order.
  [[nodiscard]] Eigen::VectorXi classes() const { return fits_.classes.vector(); }
  /// Features x scores.
  [[nodiscard]] const Eigen::MatrixXd& coefficients() const& { return fits_.coefficients; }
  [[nodiscard]] Eigen::MatrixXd coefficients() const&& { return fits_.coefficients; }
  /// With more than two classes they sum to zero.
  [[nodiscard]] const Eigen::VectorXd& intercepts() const& { return fits_.intercepts; }
  [[nodiscard]] Eigen::VectorXd intercepts() const&& { return fits_.intercepts; }
  /// The features that have a non-zero coefficient, in ascending order.
  [[nodiscard]] std::vector<Index> support() const { return detail::support_of(fits_); }

  /// The likeliest label of each row.
  template <FeatureData X>
  [[nodiscard]] Eigen::VectorXi predict(const X& x) const {
    return labels(decision_scores("LogisticModel::predict", x));
  }

  /// The likeliest label of one sample, without allocating.
  [[nodiscard]] int predict_one(std::span<const double> sample) const { return predict_sample(sample); }
  [[nodiscard]] int predict_one(std::span<const float> sample) const { return predict_sample(sample); }

  /// The likeliest label of the sample whose feature j is `feature(j)`.
  template <std::invocable<Index> Feature>
  [[nodiscard]] int predict_from(const Feature& feature) const {
    // With two classes, the one score competes with 0.
    const Index first_scored = fits_.classes.size() - fits_.size();
    Index best = 0;
    double greatest = 0;
    for (Index k = 0; k < fits_.size(); ++k) {
      const double score = detail::evaluate_one(fits_, k, feature);
      if (first_scored + k > 0 && score <= greatest) continue;
      greatest = score;
      best = first_scored + k;
    }
    return fits_.classes.label(best);
  }

  /// Rows x classes, in float if `x` is.
  template <FeatureData X>
  [[nodiscard]] Eigen::MatrixX<detail::OutputScalar<X>> predict_proba(const X& x) const {
    return detail::probabilities_of(detail::view(decision_scores("LogisticModel::predict_proba", x)))
        .template cast<detail::OutputScalar<X>>();
  }

  /// Rows x scores, in float if `x` is.
  template <FeatureData X>
  [[nodiscard]] Eigen::MatrixX<detail::OutputScalar<X>> decision_function(const X& x) const {
    return decision_scores("LogisticModel::decision_function", x).template cast<detail::OutputScalar<X>>();
  }

  // For pipelines, which fold their steps into the coefficients.

  [[nodiscard]] const LinearFits& fits() const& { return fits_; }
  [[nodiscard]] LinearFits fits() const&& { return fits_; }

  template <class Scalar>
  [[nodiscard]] Eigen::VectorXi predict_folded(const LinearFits& folded, const detail::Dataset& data) const {
    return labels(detail::predict<double, Eigen::Dynamic>(folded, data));
  }

 private:
  template <class Scalar>
  [[nodiscard]] int predict_sample(std::span<const Scalar> sample) const {
    detail::check_sample("LogisticModel::predict_one", sample, fits_.centre.size());
    return predict_from([sample](Index j) { return static_cast<double>(detail::at(sample, j)); });
  }

  template <class X>
  [[nodiscard]] Eigen::MatrixXd decision_scores(std::string_view caller, const X& x) const {
    detail::check_columns(caller, x.cols(), fits_.centre.size());
    const auto source = detail::source_of(x);
    return detail::predict<double, Eigen::Dynamic>(fits_, {.caller = caller, .x = source.get()});
  }

  [[nodiscard]] Eigen::VectorXi labels(const Eigen::MatrixXd& scores) const {
    Eigen::VectorXi result(scores.rows());
    for (Index i = 0; i < result.size(); ++i) result[i] = detail::label_of(scores, i, fits_.classes);
    return result;
  }

  LinearFits fits_;
};

}  // namespace foldwise
