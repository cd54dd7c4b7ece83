#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/fitting/prediction.hpp>
#include <foldwise/preprocessing/standard_scaler.hpp>

namespace foldwise {

FOLDWISE_ENTRY Standardization::Standardization(const ColumnSummary& columns, bool with_mean)
    : map_{Eigen::VectorXd(columns.size()), Eigen::VectorXd(columns.size())}, scale_(columns.size()) {
  for (Index j = 0; j < columns.size(); ++j) {
    map_.shift[j] = with_mean ? columns.mean(j) : 0;
    set_deviation(j, columns.is_constant(j) ? (with_mean ? 0 : 1) : std::sqrt(columns.variance(j)));
  }
}

FOLDWISE_ENTRY Standardization::Standardization(const Eigen::VectorXd& mean, const Eigen::VectorXd& deviation)
    : map_{mean, deviation}, scale_(deviation) {
  constexpr const char* caller = "Standardization";
  if (deviation.size() != mean.size())
    detail::reject(caller, "deviation has ", deviation.size(), " values but mean has ", mean.size());
  detail::check_finite(caller, "mean", mean);
  detail::check_non_negative(caller, "deviation", detail::as_span(deviation));
  for (Index j = 0; j < inputs(); ++j) {
    set_deviation(j, deviation[j]);
    if (detail::is_infinite(map_.scale[j]))
      detail::reject(caller, "deviation(", j, ") is ", deviation[j], ", whose inverse overflows");
  }
}

FOLDWISE_ENTRY std::vector<std::string> Standardization::feature_names(std::vector<std::string> names) const {
  detail::check_names("StandardScaler::feature_names", names, inputs());
  return names;
}

FOLDWISE_ENTRY void Standardization::set_deviation(Index j, double deviation) {
  scale_[j] = deviation == 0 ? 1 : deviation;
  map_.scale[j] = deviation == 0 ? 0 : 1 / deviation;
}

FOLDWISE_ENTRY Eigen::MatrixXd Standardization::apply(std::string_view caller, const detail::Source& x,
                                                      detail::Callback<void(Index, double*, Index)> adjust) const {
  detail::check_columns(caller, x.cols(), inputs());
  return detail::transformed_features({.caller = caller, .x = &x}, adjust);
}

FOLDWISE_ENTRY Standardization StandardScaler::fit_source(const detail::Source& x,
                                                          const Eigen::VectorXd* weights) const {
  const detail::Dataset data{.caller = "StandardScaler::fit", .x = &x, .weights = weights};
  data.check_rows_and_weights();
  return fit_columns(TrainingSet(data).summary());
}

}  // namespace foldwise
