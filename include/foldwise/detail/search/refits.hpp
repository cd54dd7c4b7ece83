#pragma once

#include <foldwise/detail/fitting/protocol.hpp>
#include <foldwise/detail/fitting/steps.hpp>
#include <foldwise/detail/search/scoreboard.hpp>
#include <foldwise/detail/search/take_rows.hpp>

// Cross-validation on copies of each fold's rows, for estimators that offer no better way.
namespace foldwise::detail {

/// The features that a type is handed for an `X`: exactly `MatrixXd`, unless `X` is sparse.
template <class X>
using FeaturesOf = typename std::conditional_t<SparseData<X>, X, MatrixXd>::PlainObject;

/// Copies the chosen rows of dense features, in parallel.
MatrixXd copy_rows(const Dataset& data, IndexSpan rows);

/// The estimator for some of the columns of X: penalty factors follow their features.
template <class E>
E for_features(const Dataset& data, const E& estimator, const Indices& features) {
  using Steps = StepsOf<E>;
  if constexpr (Chain<Steps>::is_linear && !Chain<Steps>::expands &&
                requires(LastOf<Steps> last) { last.penalty_factors = VectorXd(); }) {
    Steps steps = steps_of(estimator);
    auto& factors = last_of(steps).penalty_factors;
    if (factors.size() == 0) return estimator;
    if (factors.size() != data.features())
      reject(data.caller, "penalty_factors has ", factors.size(), " values for ", data.features(), " features");
    factors = select(factors, features);
    return from_steps<E>(std::move(steps));
  } else {
    return estimator;
  }
}

/// How many copies of X fit in the memory limit. Throws if none does.
Index copies_within_memory(const Dataset& data);

/// A model's classes. If it does not list them, they are those of its training targets `y`.
template <class Model>
Classes classes_of(std::string_view caller, const Model& model, [[maybe_unused]] ConstView y) {
  if constexpr (requires { model.classes(); }) {
    const auto& listed = model.classes();
    const Numbers labels = std::vector<double>(listed.begin(), listed.end());
    if (!std::is_sorted(labels.begin(), labels.end())) reject(caller, "the model's classes() must ascend");
    return {caller, "classes", as_span(labels)};
  } else {
    return {caller, "y", {y.data, to_size(y.rows * y.cols)}};
  }
}

/// The chosen columns of the chosen rows, as a user's type expects them.
template <class X>
FeaturesOf<X> take_block(const X& x, const Source& source, IndexSpan rows, IndexSpan columns) {
  if constexpr (SparseData<X>) {
    FeaturesOf<X> block = std::ssize(rows) == x.rows() && is_run(rows) ? FeaturesOf<X>(x) : take_rows(x, rows);
    if (std::ssize(columns) < x.cols()) block = take_rows(block.transpose(), columns).transpose();
    return block;
  } else {
    MatrixXd block = allocate(std::ssize(rows), std::ssize(columns));
    if (block.size() > 0) source.read(rows, columns, block);
    return block;
  }
}

/// What a user's type returned from `call`, which must have this shape and be finite.
MatrixXd checked_output(std::string_view caller, std::string_view call, MatrixXd values, Index rows, Index columns);

/// X and y as the caller gave them, and as a `Dataset`. It borrows both.
template <class X, class Y>
struct Inputs {
  const X& x;
  decltype(as_targets(std::declval<const Y&>())) y;
  SourcePtr source;
  Dataset data = {};

  [[nodiscard]] FeaturesOf<X> features_of(IndexSpan rows) const {
    if constexpr (SparseData<X>) {
      return take_rows(x, rows);
    } else {
      return copy_rows(data, rows);
    }
  }
};

/// Checks everything but the values of X, for estimators of type `E`.
template <class E, class X, class Y>
Inputs<X, Y> checked_inputs(std::string_view caller, const X& x, const Y& y, const FitContext& context) {
  Inputs<X, Y> inputs{x, as_targets(y), source_of(x)};
  inputs.data = checked_dataset(caller, *inputs.source, inputs.y, context, AcceptsMissing<E>);
  return inputs;
}

/// The context that a public call's options ask for. It borrows their weights.
template <class AnyOptions>
FitContext context_from(const AnyOptions& options) {
  return {optional_weights(options.weights), options.memory_limit};
}

/// Copies of a fold's rows, as a user's type expects them.
template <class Features, class Targets>
struct FoldCopy {
  RowSelection training_rows;
  Features x;
  Targets y;
  VectorXd weights;
  Features test_x;

  /// The context of `data`, with these rows' weights.
  [[nodiscard]] FitContext context(const Dataset& data) const {
    return {optional_weights(weights), data.memory_limit, data.meter};
  }
};

template <class X, class Y>
FoldCopy<FeaturesOf<X>, TargetsOf<Y>> copy_fold(const Inputs<X, Y>& inputs, const Folds& folds, Index fold) {
  const Dataset& data = inputs.data;
  const RowSelection rows = folds.train_selection(fold);
  const VectorXd weights = data.weights != nullptr ? data.weights_of(rows) : VectorXd();
  if (weights.size() > 0 && sum_of(weights) == 0) reject_weightless_split(data.caller);
  return {rows, inputs.features_of(rows), select_rows(data.y, rows), weights, inputs.features_of(folds.test(fold))};
}

/// What a `Scoreboard` wants of a model that was fitted on the targets `y`.
template <class Model, class Features>
MatrixXd outputs_of_model(std::string_view caller, const Model& model, ConstView y, const Features& x,
                          [[maybe_unused]] const Classes* for_probabilities) {
  if constexpr (GivesProbabilities<Model>) {
    if (for_probabilities != nullptr) {
      const MatrixXd probabilities = as_targets(model.predict_proba(x));
      const Classes known = classes_of(caller, model, y);
      check_result(caller, "predict_proba", probabilities, x.rows(), known.size());
      return among_all_classes(probabilities, known, *for_probabilities);
    }
  }
  MatrixXd predictions = as_targets(model.predict(x));
  check_result(caller, "predict", predictions, x.rows(), y.cols);
  return predictions;
}

/// Runs `body(fold, some)` to cover `all` the candidates on every fold. With `may_cut_candidates`, threads share a
/// fold's candidates where folds are few. What a user's fit costs is not known, so it is guessed to be that of a linear
/// fit.
void for_each_fold_copy(const Scoreboard& board, IndexSpan all, bool may_cut_candidates, bool thread_safe,
                        Callback<void(Index, IndexSpan)> body);

/// Fits on all the rows. An estimator that splits them again is told how the folds relate them.
template <class E, class Features, class Targets>
auto fit_on_all_rows(const E& estimator, const Features& x, const Targets& y, const Dataset& data, const Folds& folds) {
  if (!HoldsRowData<E> || folds.relations().empty()) return fit_estimator(data.caller, estimator, x, y, data.context());
  const RowSelection rows(consecutive(data.rows()), folds.relations());
  return fit_estimator(data.caller, for_rows(estimator, rows), x, y, data.context());
}

template <class E, class X>
void check_regressor(std::string_view caller, const E& estimator) {
  if (predicts_labels<FeaturesOf<X>, VectorXd>(estimator))
    reject(caller, "the estimator predicts class labels; it must be a regressor");
}

/// A regression model's predictions: one finite value per row.
template <class Model, class Features>
VectorXd checked_predictions(std::string_view caller, const Model& model, const Features& x) {
  const MatrixXd predictions = as_targets(model.predict(x));
  check_result(caller, "predict", predictions, x.rows(), 1);
  return checked_output(caller, "predictions", predictions, x.rows(), 1);
}

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/search/refits.ipp>
#endif
