#pragma once

#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/data/fit_operations.hpp>
#include <foldwise/detail/data/source_of.hpp>
#include <foldwise/detail/fitting/prediction.hpp>
#include <foldwise/extending/training_set.hpp>

namespace foldwise {
namespace detail {

/// What linear models share. They keep the centre of their training rows and predict level + (x - centre) . w, so
/// that offsets cost no digits. `Targets` is 1 or `Eigen::Dynamic`.
template <int Targets>
class LinearPredictor {
 public:
  static constexpr bool accepts_sparse = true;

  LinearPredictor() = default;
  LinearPredictor(LinearFits fits, Index features) : fits_(with_every_feature(std::move(fits), features)) {}

  /// One prediction, or one row of them, per row of `x`, in float if `x` is.
  template <FeatureData X>
  [[nodiscard]] Eigen::Matrix<OutputScalar<X>, Eigen::Dynamic, Targets> predict(const X& x) const {
    constexpr const char* caller = Targets == 1 ? "LinearModel::predict" : "MultiLinearModel::predict";
    check_columns(caller, x.cols(), fits_.centre.size());
    const auto source = source_of(x);
    return detail::predict<OutputScalar<X>, Targets>(fits_, {.caller = caller, .x = source.get()});
  }

  // For pipelines, which fold their steps into the coefficients.

  template <class Scalar>
  [[nodiscard]] static auto predict_folded(const LinearFits& folded, const Dataset& data) {
    return detail::predict<Scalar, Targets>(folded, data);
  }

  [[nodiscard]] const LinearFits& fits() const& { return fits_; }
  [[nodiscard]] LinearFits fits() const&& { return fits_; }

 private:
  LinearFits fits_{MatrixXd(0, 1), filled(1, 0)};
};

}  // namespace detail

/// A fitted linear regression.
class LinearModel : public detail::LinearPredictor<1> {
 public:
  using fast_paths_of = LinearModel;

  LinearModel() = default;
  LinearModel(LinearFits fits, Index features)
      : LinearPredictor(std::move(fits), features), coefficients_(this->fits().coefficients) {}
  LinearModel(const Eigen::VectorXd& coefficients, double intercept)
      : LinearModel(LinearFits(coefficients, detail::filled(1, intercept)), coefficients.size()) {}

  [[nodiscard]] const Eigen::VectorXd& coefficients() const& { return coefficients_; }
  [[nodiscard]] Eigen::VectorXd coefficients() const&& { return coefficients_; }
  [[nodiscard]] double intercept() const { return fits().intercepts[0]; }

  /// The features whose coefficients are not zero, in ascending order.
  [[nodiscard]] std::vector<Index> support() const { return detail::support_of(fits()); }

  /// Predicts one sample, without allocating.
  [[nodiscard]] double predict_one(std::span<const double> sample) const { return predict_sample(sample); }
  [[nodiscard]] float predict_one(std::span<const float> sample) const {
    return static_cast<float>(predict_sample(sample));
  }

  /// Predicts the sample whose feature j is `feature(j)`.
  template <std::invocable<Index> Feature>
  [[nodiscard]] double predict_from(const Feature& feature) const {
    return detail::evaluate_one(fits(), 0, feature);
  }

 private:
  template <class Scalar>
  [[nodiscard]] double predict_sample(std::span<const Scalar> sample) const {
    detail::check_sample("LinearModel::predict_one", sample, coefficients_.size());
    return predict_from([sample](Index j) { return static_cast<double>(detail::at(sample, j)); });
  }

  Eigen::VectorXd coefficients_;
};

/// A fitted linear regression with several targets.
class MultiLinearModel : public detail::LinearPredictor<Eigen::Dynamic> {
 public:
  using fast_paths_of = MultiLinearModel;
  using LinearPredictor::LinearPredictor;

  /// Features x targets.
  [[nodiscard]] const Eigen::MatrixXd& coefficients() const& { return fits().coefficients; }
  [[nodiscard]] Eigen::MatrixXd coefficients() const&& { return fits().coefficients; }
  [[nodiscard]] const Eigen::VectorXd& intercepts() const& { return fits().intercepts; }
  [[nodiscard]] Eigen::VectorXd intercepts() const&& { return fits().intercepts; }
};

/// The model that a linear regression returns for targets of type `Y`.
template <class Y>
using LinearModelFor = std::conditional_t<VectorData<Y>, LinearModel, MultiLinearModel>;

namespace detail {

template <class Model, class E, FeatureData X, DenseData Y>
Model fit_linear(std::string_view caller, const E& estimator, const X& x, const Y& y, const FitContext& context) {
  const auto source = source_of(x);
  const auto& targets = as_targets(y);
  return {estimator.solve(TrainingSet(checked_dataset(caller, *source, targets, context))), x.cols()};
}

/// A `LinearModel` or a `LogisticModel`, as the base of a model that also reports on its fit.
template <class Plain>
class ExtendedModel : public Plain {
 public:
  using PlainModel = Plain;

 protected:
  ExtendedModel(std::string_view caller, Plain model) : Plain(std::move(model)) {
    check_finite(caller, "coefficients", view(this->fits().coefficients));
    check_finite(caller, "intercepts", view(this->fits().intercepts));
  }
};

}  // namespace detail

}  // namespace foldwise
