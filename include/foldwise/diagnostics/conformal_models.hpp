#pragma once

#include <foldwise/detail/inference/calibration.hpp>
#include <foldwise/diagnostics/ols_summary.hpp>
#include <foldwise/preprocessing/pipeline_model.hpp>

namespace foldwise {
namespace detail {

/// What conformal models share: the model that gives their point predictions.
template <class Model>
class ConformalPredictor {
 public:
  static constexpr bool accepts_missing = AcceptsMissing<Model>;

  /// In float if `x` is.
  template <FeatureData X>
  [[nodiscard]] auto predict(const X& x) const {
    return in_scalar<OutputScalar<X>>(predictions(join({name_, "::predict"}), as_features(x)));
  }

  [[nodiscard]] const Model& model() const& { return model_; }
  [[nodiscard]] Model model() const&& { return model_; }
  /// The columns of X.
  [[nodiscard]] Index inputs() const { return inputs_; }
  [[nodiscard]] Index calibration_rows() const { return rows_; }
  /// The greatest coverage for which the calibration rows give a finite interval.
  [[nodiscard]] double max_coverage() const { return to_double(rows_) / to_double(rows_ + 1); }

 protected:
  ConformalPredictor(const char* name, Model model, Index inputs, Index rows)
      : name_(name), model_(std::move(model)), inputs_(inputs), rows_(rows) {
    check_at_least(name, "inputs", inputs, 0);
    if (rows == 0) reject(name, "residuals is empty; there must be a calibration row of positive weight");
    check_width(model_);
  }

  void check_width([[maybe_unused]] const Model& model) const {
    if constexpr (FittedLinear<Model>) {
      if (model.fits().centre.size() != inputs_)
        reject(name_, "a model has ", model.fits().centre.size(), " features, but inputs is ", inputs_);
    }
  }

  template <class Features>
  [[nodiscard]] VectorXd predictions(std::string_view caller, const Features& x) const {
    check_columns(caller, x.cols(), inputs_);
    if constexpr (!accepts_missing) source_of(x)->check(caller);
    return checked_predictions(caller, model_, x);
  }

 private:
  const char* name_;
  Model model_;
  Index inputs_;
  Index rows_;
};

}  // namespace detail

/// A model, and its absolute residuals on rows that it was not fitted on.
template <class Model>
class SplitConformalModel : public detail::ConformalPredictor<Model> {
 public:
  /// The residuals may come in any order. `inputs` is the number of columns of X.
  SplitConformalModel(Model model, Eigen::VectorXd residuals, Index inputs)
      : detail::ConformalPredictor<Model>("SplitConformalModel", std::move(model), inputs, residuals.size()),
        residuals_(std::move(residuals)) {
    detail::sort_residuals("SplitConformalModel", "residuals", residuals_);
  }

  /// Each prediction, plus and minus the ceil(coverage (n + 1))-th least of the n residuals. Throws if `coverage` is
  /// above `max_coverage()`.
  template <FeatureData X>
  [[nodiscard]] PredictionIntervals predict_interval(const X& x, double coverage = 0.9) const {
    constexpr const char* caller = "SplitConformalModel::predict_interval";
    const double radius = residuals_[detail::checked_conformal_rank(caller, coverage, residuals_.size()) - 1];
    const Eigen::VectorXd centres = this->predictions(caller, detail::as_features(x));
    PredictionIntervals result{centres, centres, centres};
    detail::shift_and_scale(result.lower.data(), -radius, 1, 0, x.rows());
    detail::shift_and_scale(result.upper.data(), radius, 1, 0, x.rows());
    return result;
  }

  /// In ascending order.
  [[nodiscard]] const Eigen::VectorXd& residuals() const& { return residuals_; }
  [[nodiscard]] Eigen::VectorXd residuals() const&& { return residuals_; }

 private:
  Eigen::VectorXd residuals_;
};

/// A model of all the rows, and each fold's model with its absolute residuals on the rows that it was fitted without.
template <class Model>
class CVPlusModel : public detail::ConformalPredictor<Model> {
 public:
  /// There is a list of residuals, in any order, for each of `fold_models`. `inputs` is the number of columns of X.
  CVPlusModel(Model model, std::vector<Model> fold_models, std::vector<Eigen::VectorXd> residuals, Index inputs)
      : detail::ConformalPredictor<Model>("CVPlusModel", std::move(model), inputs, detail::total_size(residuals)),
        fold_models_(std::move(fold_models)),
        residuals_(std::move(residuals)) {
    constexpr const char* caller = "CVPlusModel";
    if (fold_models_.size() != residuals_.size())
      detail::reject(caller, "there are ", residuals_.size(), " lists of residuals for ", fold_models_.size(),
                     " models");
    for (Index fold = 0; fold < std::ssize(residuals_); ++fold) {
      this->check_width(detail::at(fold_models_, fold));
      detail::sort_residuals(caller, detail::join({"residuals[", fold, "]"}), detail::at(residuals_, fold));
    }
  }

  /// With k = ceil(coverage (n + 1)), the upper bound is the k-th least of the n sums of a residual and its fold's
  /// prediction, and the lower bound the k-th greatest of the differences. Throws if `coverage` is above
  /// `max_coverage()`.
  template <FeatureData X>
  [[nodiscard]] PredictionIntervals predict_interval(const X& x, double coverage = 0.9) const {
    using namespace detail;
    constexpr const char* caller = "CVPlusModel::predict_interval";
    const Index rank = checked_conformal_rank(caller, coverage, this->calibration_rows());
    const auto& features = as_features(x);
    PredictionIntervals result{this->predictions(caller, features), VectorXd(x.rows()), VectorXd(x.rows())};
    const Index folds = std::ssize(fold_models_);
    const Index at_once = divide_up(Index{1} << 20, std::max(folds, std::min<Index>(x.cols(), 256)));
    for (Index first = 0; first < x.rows(); first += at_once) {
      const FeaturesOf<X> some = take_rows(features, consecutive(std::min(at_once, x.rows() - first), first));
      MatrixXd centres = allocate(folds, some.rows());
      for (Index fold = 0; fold < folds; ++fold)
        copy(checked_predictions(caller, at(fold_models_, fold), some), view(centres).row_range(fold, 1).transposed());
      bound_rows(residuals_, rank, centres, &result.lower[first], &result.upper[first]);
    }
    return result;
  }

  [[nodiscard]] const std::vector<Model>& fold_models() const& { return fold_models_; }
  [[nodiscard]] std::vector<Model> fold_models() const&& { return fold_models_; }
  /// By fold, each in ascending order.
  [[nodiscard]] const std::vector<Eigen::VectorXd>& residuals() const& { return residuals_; }
  [[nodiscard]] std::vector<Eigen::VectorXd> residuals() const&& { return residuals_; }

 private:
  std::vector<Model> fold_models_;
  std::vector<Eigen::VectorXd> residuals_;
};

}  // namespace foldwise
