#pragma once

#include <foldwise/detail/fitting/chain.hpp>
#include <foldwise/detail/search/recorder.hpp>
#include <foldwise/detail/search/take_rows.hpp>

// Cross-validation on copies of each fold's rows, for estimators that offer no better way.
namespace foldwise::detail {

/// The features that a type is handed for an `X`: exactly `MatrixXd`, unless `X` is sparse.
template <class X>
using FeaturesOf = typename std::conditional_t<SparseData<X>, X, MatrixXd>::PlainObject;

/// Copies the chosen rows of dense features, in parallel.
inline MatrixXd copy_rows(const Dataset& data, IndexSpan rows) {
  MatrixXd result = allocate(std::ssize(rows), data.features());
  const Index width = data.x->is_row_major() ? 256 : 4;
  const Index strips = divide_up(result.cols(), width);
  parallel_for(strips, threads_for(strips, to_double(result.size())), [&](Index strip, Index /*worker*/) {
    const View block = view(result).column_range(strip * width, std::min(width, result.cols() - strip * width));
    data.read(rows, consecutive(block.cols, strip * width), block);
  });
  return result;
}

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
    return std::make_from_tuple<E>(std::move(steps));
  } else {
    return estimator;
  }
}

/// How many copies of X fit in the memory limit. Throws if none does.
inline Index copies_within_memory(const Dataset& data) {
  const double bytes = bytes_of(data.stored_values() + 1, 1);
  check_memory(data.caller, "a copy of the rows for each fit", bytes, data.memory_limit);
  return static_cast<Index>(std::min(static_cast<double>(data.memory_limit) / bytes, 1e6));
}

/// Some of the rows, as a user's type expects them.
template <class Features, class Targets>
struct Sample {
  template <class X>
  Sample(const Dataset& data, const X& all_x, RowSelection chosen)
      : rows(std::move(chosen)),
        y(select_rows(data.y, rows)),
        weights(data.weights != nullptr ? data.weights_of(rows) : VectorXd()) {
    if constexpr (SparseData<X>) {
      x = take_rows(all_x, rows);
    } else {
      x = copy_rows(data, rows);
    }
    if (weights.size() > 0 && sum_of(weights) == 0)
      reject(data.caller, "the weights of a split's training rows are all zero");
  }

  template <class E>
  [[nodiscard]] ModelOf<E, Features, Targets> fit(const Dataset& data, const E& estimator) const {
    return fit_estimator(data.caller, for_rows(estimator, rows), x, y, {optional_weights(weights), data.memory_limit});
  }

  RowSelection rows;
  Features x;
  Targets y;
  VectorXd weights;
};

/// Of a model that does not list its classes, they are those of its training targets `y`.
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

inline void check_result(std::string_view caller, std::string_view call, const MatrixXd& values, Index rows,
                         Index columns) {
  if (values.rows() != rows || values.cols() != columns) {
    reject(caller, call, " gave ", values.rows(), " x ", values.cols(), " values where ", rows, " x ", columns,
           " are due");
  }
}

template <class Model, class Rows, class Features>
void record_outputs(const Model& model, const Rows& train, const Features& x, Index candidate, Index fold,
                    Recorder& recorder) {
  const std::string_view caller = recorder.data().caller;
  if constexpr (GivesProbabilities<Model>) {
    if (recorder.wants_probabilities()) {
      const MatrixXd probabilities = as_targets(model.predict_proba(x));
      const Classes known = classes_of(caller, model, train.y);
      check_result(caller, "predict_proba", probabilities, x.rows(), known.size());
      MatrixXd all = zeros(x.rows(), recorder.width());
      recorder.spread_probabilities(probabilities, known, all);
      return recorder.record({&candidate, 1}, fold, all);
    }
  }
  const MatrixXd predictions = as_targets(model.predict(x));
  check_result(caller, "predict", predictions, x.rows(), recorder.width());
  recorder.record({&candidate, 1}, fold, predictions);
}

template <class Model, class Rows, class Features>
void record_model(const Model& model, const Rows& train, const Features& test, Index candidate, Index fold,
                  Recorder& recorder) {
  for (Recorder* each : recorder.all()) {
    if (each->takes(fold))
      record_outputs(model, train, each->side() == Side::test ? test : train.x, candidate, fold, *each);
  }
}

/// Runs `body(fold, candidates)` to cover `all` the candidates on every fold. What a user's fit costs is not
/// known, so it is guessed to be that of a linear fit.
inline void for_each_refit(Recorder& recorder, IndexSpan all, bool may_cut_candidates, bool thread_safe,
                           Callback<void(Index, IndexSpan)> body) {
  const Dataset& data = recorder.data();
  const Index candidates = std::ssize(all);
  const Index fit_in_memory = copies_within_memory(data);
  const Index folds = recorder.folds().count();
  const Index parts =
      may_cut_candidates && thread_safe ? std::min(candidates, divide_up(4 * ThreadBudget::current(), folds)) : 1;

  const Index tasks = folds * parts;
  const double per_element = 50 + to_double(std::min(data.rows(), data.features()));
  const double nanoseconds =
      to_double(data.stored_values()) * per_element * to_double(candidates) * to_double(folds) / 4;

  const Index threads = thread_safe ? std::min(threads_for(tasks, nanoseconds), fit_in_memory) : 1;
  parallel_for(tasks, threads, [&](Index task, Index /*worker*/) {
    const Index first = candidates * (task % parts) / parts;
    recorder.attempt(task / parts,
                     [&] { body(task / parts, slice(all, first, candidates * (task % parts + 1) / parts - first)); });
  });
}

}  // namespace foldwise::detail
