#include <foldwise/detail/base/checks.hpp>
#include <foldwise/selection/metrics.hpp>

namespace foldwise::detail {

template <class Derived>
double BuiltInMetric<Derived>::score(const double* y, const double* predictions, Index rows, const VectorXd* weights) {
  const double weight = weights != nullptr ? sum_of(*weights) : to_double(rows);
  if constexpr (RowMetric<Derived>) {
    return weighted_sum(rows, weights, [=](Index i) { return Derived::of_row(y[i], predictions[i]); }) / weight;
  } else {
    const double origin =
        y[weights != nullptr ? std::max_element(weights->data(), weights->data() + rows) - weights->data() : 0];
    const double offset = weighted_sum(rows, weights, [=](Index i) { return y[i] - origin; }) / weight;
    return Derived::from_squares(
        {.weight = weight,
         .residual = weighted_sum(rows, weights, [=](Index i) { return square(y[i] - predictions[i]); }),
         .total = weighted_sum(rows, weights, [=](Index i) { return square((y[i] - origin) - offset); })});
  }
}

template <class Derived>
double BuiltInMetric<Derived>::checked_score(ConstView y, ConstView predictions, const VectorXd* weights) {
  check_scored(Derived::name, y, predictions, y.cols, weights);
  double sum = 0;
  for (Index t = 0; t < y.cols; ++t) sum += score(y.column(t), predictions.column(t), y.rows, weights);
  return sum / to_double(y.cols);
}

template <class Derived>
void BuiltInMetric<Derived>::add_row_scores([[maybe_unused]] double y, [[maybe_unused]] ConstView predictions,
                                            [[maybe_unused]] double* sums) {
  if constexpr (RowMetric<Derived>) {
    for (Index k = 0; k < predictions.rows; ++k) sums[k] += Derived::of_row(y, predictions(k, 0));
  }
}

#if defined(FOLDWISE_COMPILED)
template class BuiltInMetric<MeanSquaredError>;
template class BuiltInMetric<RootMeanSquaredError>;
template class BuiltInMetric<MeanAbsoluteError>;
template class BuiltInMetric<R2Score>;
template class BuiltInMetric<ZeroOneLoss>;
template class BuiltInMetric<Accuracy>;
#endif

}  // namespace foldwise::detail
