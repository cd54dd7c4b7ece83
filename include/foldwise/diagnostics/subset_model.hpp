#pragma once

#include <foldwise/detail/search/refits.hpp>
#include <foldwise/preprocessing/pipeline_model.hpp>

namespace foldwise {
namespace detail {

/// A copy of the chosen columns of `x`, whose source is `source`: sparse if it is, and otherwise a `MatrixXd`.
template <FeatureData X>
FeaturesOf<X> take_columns(const X& x, const Source& source, IndexSpan columns) {
  if constexpr (SparseData<X>) {
    return take_rows(x.transpose(), columns).transpose();
  } else {
    MatrixXd result = allocate(source.rows(), std::ssize(columns));
    if (result.size() > 0) source.read(consecutive(source.rows()), columns, result);
    return result;
  }
}

}  // namespace detail

/// A model that was fitted on some of the columns of X, and predicts from all of them.
template <class Model>
class SubsetModel {
 public:
  static constexpr bool accepts_missing = detail::AcceptsMissing<Model>;

  /// `features` ascend, and are among the `inputs` columns of X.
  SubsetModel(Model model, std::vector<Index> features, Index inputs)
      : model_(std::move(model)), features_(std::move(features)), inputs_(inputs) {
    constexpr const char* caller = "SubsetModel";
    detail::check_at_least(caller, "inputs", inputs, 0);
    for (Index k = 0; k < std::ssize(features_); ++k) {
      const Index feature = detail::at(features_, k);
      if (feature < (k > 0 ? detail::at(features_, k - 1) + 1 : 0) || feature >= inputs)
        detail::reject(caller, "features(", k, ") is ", feature, "; they must ascend, from 0 to below ", inputs);
    }
    if constexpr (detail::FittedLinear<Model>) {
      if (model_.fits().centre.size() != std::ssize(features_))
        detail::reject(caller, "the model has ", model_.fits().centre.size(), " features, not ", features_.size());
    }
  }

  template <FeatureData X>
  [[nodiscard]] auto predict(const X& x) const {
    return detail::in_scalar<detail::OutputScalar<X>>(model_.predict(narrow("SubsetModel::predict", x)));
  }

  template <FeatureData X>
    requires detail::GivesProbabilities<Model>
  [[nodiscard]] auto predict_proba(const X& x) const {
    return detail::in_scalar<detail::OutputScalar<X>>(model_.predict_proba(narrow("SubsetModel::predict_proba", x)));
  }

  [[nodiscard]] auto classes() const
    requires requires(const Model& model) { model.classes(); }
  {
    return model_.classes();
  }

  /// It takes only the chosen columns.
  [[nodiscard]] const Model& model() const& { return model_; }
  [[nodiscard]] Model model() const&& { return model_; }
  [[nodiscard]] const std::vector<Index>& features() const& { return features_; }
  [[nodiscard]] std::vector<Index> features() const&& { return features_; }
  [[nodiscard]] Index inputs() const { return inputs_; }

 private:
  template <class X>
  [[nodiscard]] detail::FeaturesOf<X> narrow(std::string_view caller, const X& x) const {
    detail::check_columns(caller, x.cols(), inputs_);
    const auto source = detail::source_of(x);
    if constexpr (!accepts_missing) source.check(caller);
    return detail::take_columns(x, source, features_);
  }

  Model model_;
  std::vector<Index> features_;
  Index inputs_;
};

}  // namespace foldwise
