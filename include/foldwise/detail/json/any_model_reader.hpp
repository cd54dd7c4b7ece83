#pragma once

#include <foldwise/detail/json/linear_codecs.hpp>
#include <foldwise/detail/json/step_codecs.hpp>
#include <foldwise/detail/json/table_codecs.hpp>

namespace foldwise::detail::json {

/// Any of our fitted steps.
class AnyStep : public MappedStep {
 public:
  using fast_paths_of = AnyStep;
  static constexpr bool accepts_missing = true;

  explicit AnyStep(MapPtr map) : MappedStep("Pipeline", std::move(map)) {}
};

/// An `AnyModel` that predicts labels, or numbers, as a bagging needs to know when it is compiled.
template <bool Classifies>
struct AnyMember {
  static constexpr bool accepts_missing = true;

  [[nodiscard]] auto predict(const MatrixXd& x) const {
    return Eigen::VectorX<std::conditional_t<Classifies, int, double>>(
        model.predict(x).template cast<std::conditional_t<Classifies, int, double>>());
  }
  [[nodiscard]] MatrixXd predict_proba(const MatrixXd& x) const
    requires Classifies
  {
    return model.predict_proba(x);
  }
  [[nodiscard]] Eigen::VectorXi classes() const
    requires Classifies
  {
    return model.classes();
  }

  AnyModel model;
};

template <bool Classifies>
inline constexpr bool is_any_member<AnyMember<Classifies>> = true;

/// Reads a model of whatever kind the file names. It is a template so that only programs that use it compile it.
template <class Model>
struct AnyModelReader {
  static Model read(const Node& node) {
    const std::string kind = node.member("kind").text();
    if (kind == Codec<LinearModel>::kind) return erased(read_model<LinearModel>(node));
    if (kind == Codec<LogisticModel>::kind) return erased(read_model<LogisticModel>(node));
    if (kind == Codec<KMeansModel>::kind) return erased(read_model<KMeansModel>(node));
    if (kind == "pipeline") return read_pipeline(node.member("steps"));
    if (kind == "additive")
      return is_logistic(node.member("model")) ? erased(read_model<AdditiveFit<LogisticModel>>(node))
                                               : erased(read_model<AdditiveFit<LinearModel>>(node));
    // These predict as the model that they hold does.
    if (kind == "constrained" || kind == "descent" || kind == "split_conformal" || kind == "cv_plus")
      return read(node.member("model"));
    if (kind == "subset") return read_subset(node);
    if (kind == "bagging")
      return node.member("classes").size() > 0 ? erased(read_model<BaggingModel<AnyMember<true>>>(node))
                                               : erased(read_model<BaggingModel<AnyMember<false>>>(node));
    node.fail(" is of kind ", excerpt(kind),
              ", which is not one of foldwise's models of one target; load it by its own type");
  }

 private:
  template <class Held>
  static Model erased(Held held) {
    Eigen::VectorXi classes = json::labels_of(held);
    return Model(std::move(held), std::move(classes));
  }

  static bool is_logistic(const Node& node) { return node.member("kind").text() == Codec<LogisticModel>::kind; }

  /// Appends the step in `node` to `map`, which is null at first.
  static void append_step(MapPtr& map, const Node& node) {
    const MapPtr step = read_step(node);
    if (map != nullptr) check_inputs(node, step->inputs(), map->size(), "the step before");
    map = compose(map, step);
  }

  static MapPtr read_step(const Node& node) {
    const std::string kind = node.member("kind").text();
    if (kind == Codec<Imputation>::kind) return read_model<Imputation>(node).feature_map();
    if (kind == Codec<OneHotEncoding>::kind) return read_model<OneHotEncoding>(node).feature_map();
    if (kind == Codec<SplineBasis>::kind) return read_model<SplineBasis>(node).feature_map();
    if (kind == Codec<PolynomialExpansion>::kind) return read_model<PolynomialExpansion>(node).feature_map();
    if (kind == Codec<Dropped>::kind) return read_model<Dropped>(node).feature_map();
    if (kind == Codec<Standardization>::kind) return feature_map_of(read_model<Standardization>(node), 0);
    if (kind == Codec<KMeansModel>::kind) {
      const KMeansModel step = read_model<KMeansModel>(node);
      return opaque_map(opaque_step(step, step.inputs(), step.columns(), false, true));
    }
    if (kind != "column_transformer")
      node.fail(" is of kind ", excerpt(kind),
                ", which is not one of foldwise's steps; load the model by its own type");
    std::vector<StackPart> parts = node.member("parts").list([](const Node& part) {
      const Indices columns = part.member("columns").integers();
      MapPtr map = identity_map(std::ssize(columns));
      if (part.member("steps").size() > most_steps)
        part.member("steps").fail(" is past the limit of ", most_steps, " steps");
      for (Index k = 0; k < part.member("steps").size(); ++k) append_step(map, part.member("steps").element(k));
      return StackPart{columns, map};
    });
    const Index inputs = read_width(node.member("inputs"));
    return node.checked([&] { return stack_with_remainder(inputs, std::move(parts)); });
  }

  /// As in a pipeline of known type, a scaler directly before a linear model goes into its coefficients.
  static Model read_pipeline(Node steps) {
    std::vector<Node> all;
    while (true) {
      if (steps.size() == 0) steps.fail(" is empty; it needs at least one step");
      if (steps.size() > most_steps - std::ssize(all))
        steps.fail(" takes the pipeline past the limit of ", most_steps, " steps");
      for (Index k = 0; k < steps.size(); ++k) all.push_back(steps.element(k));
      if (all.back().member("kind").text() != "pipeline" || all.back().member("steps").size() < 2) break;
      steps = all.back().member("steps");
      all.pop_back();
    }
    const Node last = all.back();
    all.pop_back();
    if (all.empty()) return read(last);
    if (is_logistic(last)) return linear_pipeline(all, last, read_model<LogisticModel>(last));
    if (last.member("kind").text() == Codec<LinearModel>::kind)
      return linear_pipeline(all, last, read_model<LinearModel>(last));
    MapPtr map;
    for (const Node& step : all) append_step(map, step);
    return behind(map, read(last));
  }

  template <class Linear>
  static Model linear_pipeline(std::vector<Node> steps, const Node& last, Linear model) {
    const Index features = model.fits().centre.size();
    if (steps.back().member("kind").text() == Codec<Standardization>::kind) {
      const Standardization scaler = read_model<Standardization>(steps.back());
      check_inputs(last, features, scaler.inputs(), "the step before");
      model = Linear(before_map(model.fits(), scaler.affine_map()), features);
      steps.pop_back();
    }
    MapPtr map;
    for (const Node& step : steps) append_step(map, step);
    if (map == nullptr) return erased(std::move(model));
    check_inputs(last, features, map->size(), "the step before");
    return behind(map, std::move(model));
  }

  template <class Last>
  static Model behind(const MapPtr& map, Last last) {
    return erased(PipelineModel<AnyStep, Last>({AnyStep(map), std::move(last)}));
  }

  static Model read_subset(const Node& node) {
    const Indices features = node.member("features").integers();
    const Index inputs = read_width(node.member("inputs"));
    node.checked([&] { check_column_list("SubsetModel", "features", features, inputs); });
    return behind(stack(inputs, {{features, identity_map(std::ssize(features))}}), read(node.member("model")));
  }

  /// Each step is a level of recursion in a prediction.
  static constexpr Index most_steps = 100;
};

}  // namespace foldwise::detail::json
