#pragma once

#include <foldwise/selection/evaluation.hpp>
#include <foldwise/selection/prediction_recorder.hpp>

namespace foldwise {

/// Each row's prediction by the model that was fitted without it. The splits must test every row exactly once.
template <class E, FeatureData X, DenseData Y, class S>
[[nodiscard]] auto cross_val_predict(const E& estimator, const X& x, const Y& y, const S& splitter,
                                     const Options& options = {}) {
  if constexpr (detail::check_types<E, X, Y, S>()) {
    constexpr const char* caller = "cross_val_predict";
    detail::Evaluation<E, X, Y> evaluation(caller, std::vector<E>(1, estimator), x, y, splitter, options);
    const detail::Folds& folds = evaluation.folds();
    if (!folds.tests_each_row_once())
      detail::reject(caller, "the splitter must test every row exactly once, as KFold and LeaveOneOut do");
    detail::PredictionRecorder recorder(evaluation.data(), folds, 1);
    evaluation.run(recorder);
    if (recorder.failures().front()) recorder.failures().front().raise(caller);

    using Predicted = detail::PredictionScalar<typename decltype(evaluation)::Model, detail::FeaturesOf<X>>;
    using Scalar = std::conditional_t<std::integral<Predicted>, Predicted, detail::OutputScalar<X>>;
    const detail::ConstView by_fold = recorder.of(0);
    Eigen::Matrix<Scalar, Eigen::Dynamic, VectorData<Y> ? 1 : Eigen::Dynamic> predictions(by_fold.rows, by_fold.cols);
    for (Index t = 0; t < by_fold.cols; ++t) {
      for (Index i = 0; i < by_fold.rows; ++i)
        predictions(detail::at(folds.tested(), i), t) = static_cast<Scalar>(by_fold(i, t));
    }
    return predictions;
  }
}

}  // namespace foldwise
