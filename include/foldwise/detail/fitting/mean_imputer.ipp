#include <foldwise/detail/data/dataset.hpp>
#include <foldwise/preprocessing/mean_imputer.hpp>

namespace foldwise {

FOLDWISE_ENTRY Eigen::MatrixXd Imputation::fill_in(const detail::Source& x) const {
  using namespace detail;
  constexpr const char* caller = "MeanImputer::transform";
  check_columns(caller, x.cols(), inputs());
  MatrixXd result = allocate(x.rows(), x.cols());
  Dataset{.caller = caller, .x = &x}.read(consecutive(x.rows()), consecutive(x.cols()), result);
  for (Index j = 0; j < result.cols(); ++j) {
    for (Index i = 0; i < result.rows(); ++i) {
      if (detail::is_infinite(result(i, j))) reject_element(caller, "X", i, j, result(i, j));
      if (detail::is_nan(result(i, j))) result(i, j) = means_[j];
    }
  }
  return result;
}

FOLDWISE_ENTRY Imputation MeanImputer::fit_source(const detail::Source& x, const Eigen::VectorXd* weights) {
  using namespace detail;
  const Dataset data{.caller = "MeanImputer::fit", .x = &x, .weights = weights, .may_have_missing = true};
  data.check_rows_and_weights();
  const Indices rows = consecutive(x.rows());
  VectorXd column(x.rows());
  VectorXd means(x.cols());
  for (Index j = 0; j < x.cols(); ++j) {
    data.read(rows, {&j, 1}, column);
    // Summing about the first value keeps a constant column exactly constant.
    double origin = 0;
    double sum = 0;
    double weight = 0;
    for (const Index i : rows) {
      if (detail::is_infinite(column[i])) reject_element(data.caller, "X", i, j, column[i]);
      if (detail::is_nan(column[i]) || data.weight(i) == 0) continue;
      if (weight == 0) origin = column[i];
      sum += data.weight(i) * (column[i] - origin);
      weight += data.weight(i);
    }
    means[j] = weight > 0 ? origin + sum / weight : 0;
  }
  return Imputation(std::move(means));
}

}  // namespace foldwise
