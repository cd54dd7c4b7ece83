#pragma once

#include <foldwise/detail/fitting/steps.hpp>
#include <foldwise/detail/json/node.hpp>
#include <foldwise/preprocessing/kmeans.hpp>
#include <foldwise/preprocessing/mean_imputer.hpp>

// The sizes of a model, by which the parts of a file are checked against each other, because predictions trust that
// they agree. A size is unknown for a user's type that does not report it.
namespace foldwise::detail::json {

using Count = std::optional<Index>;

/// The number of columns that a model takes.
template <class Model>
Count inputs_of([[maybe_unused]] const Model& model) {
  if constexpr (Composite<Model>) {
    return json::inputs_of(std::get<0>(model.steps()));
  } else if constexpr (FittedLinear<Model>) {
    return model.fits().centre.size();
  } else if constexpr (FittedMap<Model>) {
    if (!model.affine_map().is_identity()) return model.affine_map().scale.size();
  }
  if constexpr (requires { requires std::integral<decltype(model.inputs())>; }) {
    return static_cast<Index>(model.inputs());
  } else {
    return std::nullopt;
  }
}

/// The number of columns that a step's `transform` gives.
template <class Step>
Count outputs_of([[maybe_unused]] const Step& step) {
  if constexpr (FittedExpansion<Step>) {
    return step.feature_map()->size();
  } else if constexpr (std::same_as<Step, KMeansModel>) {
    return step.clusters();
  } else if constexpr (FittedMap<Step>) {
    return json::inputs_of(step);
  } else {
    return std::nullopt;
  }
}

/// The number of columns that a regression's `predict` gives.
template <class Model>
Count targets_of([[maybe_unused]] const Model& model) {
  if constexpr (Composite<Model>) {
    return json::targets_of(last_of(model.steps()));
  } else if constexpr (FittedLinear<Model>) {
    return model.fits().size();
  } else if constexpr (requires { requires std::same_as<decltype(model.targets()), Index>; }) {
    return model.targets();
  } else {
    return std::nullopt;
  }
}

/// The class labels. They are empty for a regression, or if the model does not report them.
template <class Model>
Eigen::VectorXi labels_of([[maybe_unused]] const Model& model) {
  if constexpr (requires { requires std::same_as<std::remove_cvref_t<decltype(model.classes())>, Eigen::VectorXi>; }) {
    return model.classes();
  } else {
    return {};
  }
}

/// `source` ends the sentence "it takes 3 columns, but gets 4 from".
inline void check_inputs(const Node& model, Count inputs, Count given, std::string_view source) {
  if (inputs && given && *inputs != *given)
    model.fail(" takes ", *inputs, " columns, but gets ", *given, " from ", source);
}

}  // namespace foldwise::detail::json
