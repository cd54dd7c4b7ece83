#include <foldwise/detail/inference/design_geometry.hpp>
#include <foldwise/detail/inference/student_t.hpp>
#include <foldwise/diagnostics/ols_summary.hpp>

namespace foldwise {

FOLDWISE_ENTRY OlsSummary::OlsSummary(detail::OlsInference fit, const std::vector<std::string>& names,
                                      double confidence, Transform transform)
    : fit_(std::move(fit)),
      confidence_(confidence),
      critical_(detail::critical_t(confidence, detail::to_double(fit_.freedom()))),
      transform_(std::move(transform)) {
  for (Index j = 0; j < std::ssize(names); ++j) {
    Term& added =
        terms_.emplace_back(term(detail::at(names, j), fit_.model.coefficients()[j], fit_.geometry->variance(j)));
    added.variance_inflation =
        added.identified ? detail::square(fit_.lengths[j]) * fit_.geometry->variance(j) : detail::infinity;
  }
}

FOLDWISE_ENTRY Eigen::MatrixXd OlsSummary::confidence_intervals() const {
  Eigen::MatrixXd result(std::ssize(terms_), 2);
  detail::copy(detail::view(column(&Term::lower)), detail::view(result).column_range(0, 1));
  detail::copy(detail::view(column(&Term::upper)), detail::view(result).column_range(1, 1));
  return result;
}

FOLDWISE_ENTRY Term OlsSummary::intercept_term() const {
  if (!fit_.has_intercept) detail::reject("OlsSummary::intercept_term", "fit_intercept is false");
  return term("intercept", intercept(), fit_.geometry->variances_at(detail::zeros(1, std::ssize(terms_)))[0]);
}

FOLDWISE_ENTRY double OlsSummary::adjusted_r_squared() const {
  return fit_.freedom() > 0 ? 1 - unexplained() * detail::to_double(fit_.rows - (fit_.has_intercept ? 1 : 0)) /
                                      detail::to_double(fit_.freedom())
                            : detail::not_a_number;
}

FOLDWISE_ENTRY double OlsSummary::aic() const { return deviance() + 2 * detail::to_double(fit_.parameters() + 1); }

FOLDWISE_ENTRY double OlsSummary::bic() const {
  return deviance() + std::log(detail::to_double(fit_.rows)) * detail::to_double(fit_.parameters() + 1);
}

FOLDWISE_ENTRY Term OlsSummary::term(std::string name, double estimate, double variance) const {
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

FOLDWISE_ENTRY Eigen::VectorXd OlsSummary::column(double Term::* member) const {
  Eigen::VectorXd result(std::ssize(terms_));
  for (Index j = 0; j < result.size(); ++j) result[j] = detail::at(terms_, j).*member;
  return result;
}

FOLDWISE_ENTRY double OlsSummary::unexplained() const {
  const double total = detail::square(fit_.lengths[fit_.lengths.size() - 1]);
  return total > 0 ? fit_.rss / total : detail::not_a_number;
}

FOLDWISE_ENTRY double OlsSummary::deviance() const {
  const double n = detail::to_double(fit_.rows);
  return fit_.freedom() > 0 ? n * (std::log(2 * std::numbers::pi * fit_.rss / n) + 1) - fit_.log_weights
                            : detail::not_a_number;
}

FOLDWISE_ENTRY PredictionIntervals OlsSummary::intervals_at(const Eigen::MatrixXd& x,
                                                            const Eigen::VectorXd& weights) const {
  if (weights.size() > 0) detail::check_weights("OlsSummary::prediction_intervals", weights, x.rows());
  const Eigen::VectorXd prediction = fit_.model.predict(x);
  const Eigen::VectorXd variances = fit_.geometry->variances_at(x);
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

FOLDWISE_ENTRY std::string OlsSummary::text() const {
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

}  // namespace foldwise
