#pragma once

#include <foldwise/detail/search/refits.hpp>
#include <foldwise/preprocessing/pipeline_model.hpp>

namespace foldwise {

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
    detail::check_ascending(caller, "features", features_, inputs);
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
    if constexpr (!accepts_missing) source->check(caller);
    return detail::take_block(x, *source, detail::consecutive(x.rows()), features_);
  }

  Model model_;
  std::vector<Index> features_;
  Index inputs_;
};

}  // namespace foldwise
