#pragma once

#include <foldwise/core/errors.hpp>
#include <foldwise/detail/fitting/chain.hpp>
#include <foldwise/detail/fitting/pipeline_prediction.hpp>
#include <foldwise/detail/inference/ols_inference.hpp>
#include <foldwise/diagnostics/prediction_intervals.hpp>
#include <ostream>

namespace foldwise {

struct SummaryOptions {
  /// A pipeline's own `OLS` decides instead.
  bool fit_intercept = true;
  /// Precisions: row i has the noise variance sigma^2 / weights[i], so their scale changes no standard error.
  Numbers weights = {};
  /// One per column of X. The default is x0, x1, ...
  std::vector<std::string> names = {};
  /// Of the confidence and prediction intervals.
  double confidence = 0.95;
};

/// One coefficient. If it is not identified, its estimate is that of the minimum-norm solution and the rest is NaN.
struct Term {
  std::string name;
  double estimate = 0;
  bool identified = true;
  double standard_error = 0;
  double t_value = 0;
  double p_value = 0;  ///< Two-sided.
  double lower = 0;    ///< The confidence interval.
  double upper = 0;
  double variance_inflation = 0;  ///< Infinite if it is not identified; NaN for the intercept.
};

/// Classical inference for least squares, under independent normal noise. Vectors have one entry per feature; the
/// intercept is apart. With no residual degrees of freedom, whatever depends on the noise is NaN.
class OlsSummary {
 public:
  using Transform = std::function<Eigen::MatrixXd(Eigen::MatrixXd)>;

  OlsSummary(detail::OlsInference fit, const std::vector<std::string>& names, double confidence, Transform transform);

  [[nodiscard]] LinearModel model() const { return fit_.model; }
  [[nodiscard]] const std::vector<Term>& terms() const& { return terms_; }
  [[nodiscard]] std::vector<Term> terms() const&& { return terms_; }
  [[nodiscard]] Eigen::VectorXd coefficients() const { return column(&Term::estimate); }
  [[nodiscard]] Eigen::VectorXd standard_errors() const { return column(&Term::standard_error); }
  [[nodiscard]] Eigen::VectorXd t_values() const { return column(&Term::t_value); }
  [[nodiscard]] Eigen::VectorXd p_values() const { return column(&Term::p_value); }
  [[nodiscard]] Eigen::VectorXd variance_inflation() const { return column(&Term::variance_inflation); }

  /// Features x 2: the lower and the upper ends.
  [[nodiscard]] Eigen::MatrixXd confidence_intervals() const;

  [[nodiscard]] double intercept() const { return fit_.model.intercept(); }
  [[nodiscard]] Term intercept_term() const;

  /// Of the features; the intercept is not counted.
  [[nodiscard]] Index rank() const { return fit_.rank; }
  [[nodiscard]] Index degrees_of_freedom() const { return fit_.freedom(); }
  /// The estimated deviation of the noise in a row of weight 1.
  [[nodiscard]] double residual_deviation() const { return std::sqrt(fit_.noise_variance()); }
  [[nodiscard]] Eigen::VectorXd leverages() const { return fit_.leverages; }

  /// Without an intercept it is measured from zero, not from the mean. NaN if there is nothing to explain.
  [[nodiscard]] double r_squared() const { return 1 - unexplained(); }
  [[nodiscard]] double adjusted_r_squared() const;

  /// As in R, the noise variance counts as a parameter.
  [[nodiscard]] double aic() const;
  [[nodiscard]] double bic() const;

  /// Where new observations at the rows of `x` will lie, if they have the precisions `weights` (by default 1). The
  /// interval is infinite for a row that breaks a collinearity of the training rows.
  template <DenseData X>
  [[nodiscard]] PredictionIntervals prediction_intervals(const X& x, const Numbers& weights = {}) const {
    return intervals_at(transform_(x.template cast<double>()), weights);
  }

  friend std::ostream& operator<<(std::ostream& stream, const OlsSummary& summary) { return stream << summary.text(); }

 private:
  [[nodiscard]] Term term(std::string name, double estimate, double variance) const;
  [[nodiscard]] Eigen::VectorXd column(double Term::* member) const;
  [[nodiscard]] double unexplained() const;

  /// -2 log likelihood
  [[nodiscard]] double deviance() const;
  [[nodiscard]] PredictionIntervals intervals_at(const Eigen::MatrixXd& x, const Eigen::VectorXd& weights) const;
  [[nodiscard]] std::string text() const;

  detail::OlsInference fit_;
  double confidence_;
  double critical_;
  Transform transform_;
  std::vector<Term> terms_;
};

namespace detail {

/// Carries names and rows through the fitted transformers, which are all of `fitted` but the last.
template <class Fitted, std::size_t... I>
OlsSummary summary_through(Fitted fitted, const std::vector<Column>& inputs, double confidence,
                           std::index_sequence<I...> /*steps*/) {
  std::vector<std::string> names;
  if constexpr ((requires { std::get<I>(fitted).feature_names(names); } && ...)) {
    try {
      names = names_after(fitted, inputs);
    } catch (const InvalidArgument&) {  // NOLINT(bugprone-empty-catch): a step inside another has no names, so they are
                                        // numbered
    }
  }
  const Index features = last_of(fitted).model.coefficients().size();
  if (std::ssize(names) != features) names = numbered_names(features);
  OlsSummary::Transform transform = [... steps = std::get<I>(fitted)](MatrixXd x) {
    ((x = MatrixXd(steps.transform(x))), ...);
    return x;
  };
  return {std::move(last_of(fitted)), names, confidence, std::move(transform)};
}

/// `inputs` describe the columns of X, unless the options name them.
template <class E, class X, class Y>
OlsSummary summarise_ols(const E& estimator, const X& x, const Y& y, const SummaryOptions& options,
                         const std::vector<Column>& inputs) {
  constexpr const char* caller = "ols_summary";
  if (!(options.confidence > 0 && options.confidence < 1))
    reject(caller, "confidence is ", options.confidence, "; it must be between 0 and 1");
  if (!options.names.empty()) check_names(caller, options.names, x.cols());
  auto fitted = fit_steps(caller, steps_of(estimator), x, as_targets(y), {.weights = optional_weights(options.weights)},
                          [](const OLS& last, const TrainingSet& set) { return infer(last, set); });
  return summary_through(std::move(fitted), options.names.empty() ? inputs : columns_named(options.names),
                         options.confidence, std::make_index_sequence<last_index<StepsOf<E>>>());
}

}  // namespace detail

/// Fits `estimator`, which is `OLS` or a pipeline that ends in it, and reports on the columns that `OLS` saw.
template <class E, FeatureData X, VectorData Y>
  requires std::same_as<detail::LastOf<detail::StepsOf<E>>, OLS>
[[nodiscard]] OlsSummary ols_summary(const E& estimator, const X& x, const Y& y, const SummaryOptions& options = {}) {
  return detail::summarise_ols(estimator, x, y, options, detail::columns_named(detail::numbered_names(x.cols())));
}

template <FeatureData X, VectorData Y>
[[nodiscard]] OlsSummary ols_summary(const X& x, const Y& y, const SummaryOptions& options = {}) {
  return ols_summary(OLS{.fit_intercept = options.fit_intercept}, x, y, options);
}

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/inference/ols_summary.ipp>
#endif
