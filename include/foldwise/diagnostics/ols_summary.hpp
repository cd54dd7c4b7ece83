#pragma once

#include <foldwise/detail/inference/ols_inference.hpp>
#include <foldwise/detail/inference/student_t.hpp>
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

struct PredictionIntervals {
  Eigen::VectorXd prediction;
  Eigen::VectorXd lower;
  Eigen::VectorXd upper;
};

/// Classical inference for least squares, under independent normal noise. Vectors have one entry per feature; the
/// intercept is apart. With no residual degrees of freedom, whatever depends on the noise is NaN.
class OlsSummary {
 public:
  using Transform = std::function<Eigen::MatrixXd(Eigen::MatrixXd)>;

  OlsSummary(detail::OlsInference fit, const std::vector<std::string>& names, double confidence, Transform transform)
      : fit_(std::move(fit)),
        confidence_(confidence),
        critical_(detail::critical_t(confidence, detail::to_double(fit_.freedom()))),
        transform_(std::move(transform)) {
    for (Index j = 0; j < std::ssize(names); ++j) {
      Term& added =
          terms_.emplace_back(term(detail::at(names, j), fit_.model.coefficients()[j], fit_.geometry.variance(j)));
      added.variance_inflation =
          added.identified ? detail::square(fit_.lengths[j]) * fit_.geometry.variance(j) : detail::infinity;
    }
  }

  [[nodiscard]] LinearModel model() const { return fit_.model; }
  [[nodiscard]] const std::vector<Term>& terms() const& { return terms_; }
  [[nodiscard]] std::vector<Term> terms() const&& { return terms_; }
  [[nodiscard]] Eigen::VectorXd coefficients() const { return column(&Term::estimate); }
  [[nodiscard]] Eigen::VectorXd standard_errors() const { return column(&Term::standard_error); }
  [[nodiscard]] Eigen::VectorXd t_values() const { return column(&Term::t_value); }
  [[nodiscard]] Eigen::VectorXd p_values() const { return column(&Term::p_value); }
  [[nodiscard]] Eigen::VectorXd variance_inflation() const { return column(&Term::variance_inflation); }

  /// Features x 2: the lower and the upper ends.
  [[nodiscard]] Eigen::MatrixXd confidence_intervals() const {
    Eigen::MatrixXd result(std::ssize(terms_), 2);
    detail::copy(detail::view(column(&Term::lower)), detail::view(result).column_range(0, 1));
    detail::copy(detail::view(column(&Term::upper)), detail::view(result).column_range(1, 1));
    return result;
  }

  [[nodiscard]] double intercept() const { return fit_.model.intercept(); }
  [[nodiscard]] Term intercept_term() const {
    if (!fit_.has_intercept) detail::reject("OlsSummary::intercept_term", "fit_intercept is false");
    return term("intercept", intercept(), fit_.geometry.variances_at(detail::zeros(1, std::ssize(terms_)))[0]);
  }

  /// Of the features; the intercept is not counted.
  [[nodiscard]] Index rank() const { return fit_.geometry.rank(); }
  [[nodiscard]] Index degrees_of_freedom() const { return fit_.freedom(); }
  /// The estimated deviation of the noise in a row of weight 1.
  [[nodiscard]] double residual_deviation() const { return std::sqrt(fit_.noise_variance()); }
  [[nodiscard]] Eigen::VectorXd leverages() const { return fit_.leverages; }

  /// Without an intercept it is measured from zero, not from the mean. NaN if there is nothing to explain.
  [[nodiscard]] double r_squared() const { return 1 - unexplained(); }
  [[nodiscard]] double adjusted_r_squared() const {
    return fit_.freedom() > 0 ? 1 - unexplained() * detail::to_double(fit_.rows - (fit_.has_intercept ? 1 : 0)) /
                                        detail::to_double(fit_.freedom())
                              : detail::not_a_number;
  }

  /// As in R, the noise variance counts as a parameter.
  [[nodiscard]] double aic() const { return deviance() + 2 * detail::to_double(fit_.parameters() + 1); }
  [[nodiscard]] double bic() const {
    return deviance() + std::log(detail::to_double(fit_.rows)) * detail::to_double(fit_.parameters() + 1);
  }

  /// Where new observations at the rows of `x` will lie, if they have the precisions `weights` (by default 1). The
  /// interval is infinite for a row that breaks a collinearity of the training rows.
  template <DenseData X>
  [[nodiscard]] PredictionIntervals prediction_intervals(const X& x, const Numbers& weights = {}) const {
    return intervals_at(transform_(x.template cast<double>()), weights);
  }

  friend std::ostream& operator<<(std::ostream& stream, const OlsSummary& summary) { return stream << summary.text(); }

 private:
  [[nodiscard]] Term term(std::string name, double estimate, double variance) const {
    const bool identified = detail::is_finite(variance);
    const double error = identified ? std::sqrt(fit_.noise_variance()) * std::sqrt(variance) : detail::not_a_number;
    const double t = estimate / error;
    return {std::move(name),
            estimate,
            identified,
            error,
            t,
            detail::two_sided_p(t, detail::to_double(fit_.freedom())),
            estimate - critical_ * error,
            estimate + critical_ * error,
            detail::not_a_number};
  }

  [[nodiscard]] Eigen::VectorXd column(double Term::* member) const {
    Eigen::VectorXd result(std::ssize(terms_));
    for (Index j = 0; j < result.size(); ++j) result[j] = detail::at(terms_, j).*member;
    return result;
  }

  [[nodiscard]] double unexplained() const {
    const double total = detail::square(fit_.lengths[fit_.lengths.size() - 1]);
    return total > 0 ? fit_.rss / total : detail::not_a_number;
  }

  /// -2 log likelihood
  [[nodiscard]] double deviance() const {
    const double n = detail::to_double(fit_.rows);
    return fit_.freedom() > 0 ? n * (std::log(2 * std::numbers::pi * fit_.rss / n) + 1) - fit_.log_weights
                              : detail::not_a_number;
  }

  [[nodiscard]] PredictionIntervals intervals_at(const Eigen::MatrixXd& x, const Eigen::VectorXd& weights) const {
    if (weights.size() > 0) detail::check_weights("OlsSummary::prediction_intervals", weights, x.rows());
    const Eigen::VectorXd prediction = fit_.model.predict(x);
    const Eigen::VectorXd variances = fit_.geometry.variances_at(x);
    PredictionIntervals result{prediction, prediction, prediction};
    for (Index i = 0; i < x.rows(); ++i) {
      const double variance = variances[i] + (weights.size() > 0 ? 1 / weights[i] : 1);
      const double half_width =
          detail::is_infinite(variance) ? variance : critical_ * residual_deviation() * std::sqrt(variance);
      result.lower[i] -= half_width;
      result.upper[i] += half_width;
    }
    return result;
  }

  [[nodiscard]] std::string text() const {
    using detail::join;
    const auto cell = [](double value, int digits) {
      return detail::is_nan(value) ? "-" : detail::to_text(value, digits);
    };
    const std::string level = join({100 * confidence_, "%"});
    std::vector<detail::TextRow> rows{
        {"term", "estimate", "standard error", "t", "p", level + " lower", level + " upper", "VIF"}};
    const auto add = [&](const Term& t) {
      rows.push_back({t.name, cell(t.estimate, 6), cell(t.standard_error, 6), cell(t.t_value, 4), cell(t.p_value, 3),
                      cell(t.lower, 6), cell(t.upper, 6), cell(t.variance_inflation, 3)});
      if (!t.identified) rows.back().emplace_back("not identified");
    };
    if (fit_.has_intercept) add(intercept_term());
    for (const Term& t : terms_) add(t);
    return join({detail::format_table(rows, 1), fit_.rows, " rows; rank ", rank(), " of ", terms_.size(),
                 " features; residual deviation ", cell(residual_deviation(), 6), " on ", degrees_of_freedom(),
                 " degrees of freedom\nR^2 ", cell(r_squared(), 6), "; adjusted R^2 ", cell(adjusted_r_squared(), 6),
                 "; AIC ", cell(aic(), 6), "; BIC ", cell(bic(), 6), "\n"});
  }

  detail::OlsInference fit_;
  double confidence_;
  double critical_;
  Transform transform_;
  std::vector<Term> terms_;
};

namespace detail {

inline std::vector<std::string> numbered_names(Index count) {
  std::vector<std::string> names;
  names.reserve(to_size(count));
  for (Index j = 0; j < count; ++j) names.push_back(join({"x", j}));
  return names;
}

/// Carries names and rows through the fitted transformers, which are all of `fitted` but the last.
template <class Fitted, std::size_t... I>
OlsSummary summary_through(Fitted fitted, std::vector<std::string> names, double confidence,
                           std::index_sequence<I...> /*steps*/) {
  [[maybe_unused]] const auto rename = [&](const auto& step) {
    if constexpr (requires { step.feature_names(names); }) {
      if (!names.empty()) names = step.feature_names(names);
    } else {
      names.clear();
    }
  };
  (rename(std::get<I>(fitted)), ...);
  const Index features = last_of(fitted).model.coefficients().size();
  if (std::ssize(names) != features) names = numbered_names(features);
  OlsSummary::Transform transform = [... steps = std::get<I>(fitted)](MatrixXd x) {
    ((x = MatrixXd(steps.transform(x))), ...);
    return x;
  };
  return {std::move(last_of(fitted)), names, confidence, std::move(transform)};
}

}  // namespace detail

/// Fits `estimator`, which is `OLS` or a pipeline that ends in it, and reports on the columns that `OLS` saw.
template <class E, FeatureData X, VectorData Y>
  requires std::same_as<detail::LastOf<detail::StepsOf<E>>, OLS>
[[nodiscard]] OlsSummary ols_summary(const E& estimator, const X& x, const Y& y, const SummaryOptions& options = {}) {
  constexpr const char* caller = "ols_summary";
  if (!(options.confidence > 0 && options.confidence < 1))
    detail::reject(caller, "confidence is ", options.confidence, "; it must be between 0 and 1");
  if (!options.names.empty()) detail::check_names(caller, options.names, x.cols());
  auto fitted =
      detail::fit_steps(caller, detail::steps_of(estimator), x, detail::as_targets(y),
                        {.weights = detail::optional_weights(options.weights)},
                        [](const OLS& last, const TrainingSet& set) { return detail::OlsInference(last, set); });
  return detail::summary_through(
      std::move(fitted), options.names.empty() ? detail::numbered_names(x.cols()) : options.names, options.confidence,
      std::make_index_sequence<detail::last_index<detail::StepsOf<E>>>());
}

template <FeatureData X, VectorData Y>
[[nodiscard]] OlsSummary ols_summary(const X& x, const Y& y, const SummaryOptions& options = {}) {
  return ols_summary(OLS{.fit_intercept = options.fit_intercept}, x, y, options);
}

}  // namespace foldwise
