#pragma once

#include <foldwise/additive/additive_fit.hpp>
#include <foldwise/detail/json/schema_codec.hpp>
#include <foldwise/detail/json/wrapper_codecs.hpp>
#include <foldwise/preprocessing/column_transformer.hpp>
#include <foldwise/preprocessing/one_hot_encoder.hpp>
#include <foldwise/preprocessing/spline_features.hpp>

namespace foldwise::detail::json {

/// JSON has no NaN, so that level is written as null.
inline Json write_codes(const std::vector<double>& codes) {
  Json result = Json::array();
  for (const double code : codes) result.push_back(is_nan(code) ? Json() : Json(code));
  return result;
}

inline std::vector<double> read_codes(const Node& node) {
  return node.list([](const Node& code) { return code.value().is_null() ? not_a_number : code.number(); });
}

inline std::vector<double> read_numbers(const Node& node) {
  return node.list([](const Node& number) { return number.number(); });
}

template <>
struct Codec<OneHotEncoding> {
  static constexpr const char* kind = "one_hot";

  static Json write(const OneHotEncoding& step) {
    Json categories = Json::array();
    for (const auto& [levels, has_rare] : step.categories())
      categories.push_back({{"levels", write_codes(levels)}, {"has_rare", has_rare}});
    return {{"categories", std::move(categories)}, {"drop_first", step.drop_first()}};
  }

  static OneHotEncoding read(const Node& node) {
    const auto read_category = [](const Node& own) {
      return OneHotEncoding::Category{read_codes(own.member("levels")), own.member("has_rare").boolean()};
    };
    return node.make<OneHotEncoding>(node.member("categories").list(read_category),
                                     node.member("drop_first").boolean());
  }
};

template <>
struct Codec<SplineBasis> {
  static constexpr const char* kind = "splines";

  static Json write(const SplineBasis& step) {
    return {{"knots", step.knots()}, {"degree", step.degree()}, {"periodic", step.periodic()}};
  }

  static SplineBasis read(const Node& node) {
    return node.make<SplineBasis>(node.member("knots").list(read_numbers),
                                  static_cast<int>(node.member("degree").integer(0, SplineFeatures::most_degree)),
                                  node.member("periodic").boolean());
  }
};

/// Reads a number of columns that no list in the file vouches for, and for which room is then taken.
inline Index read_width(const Node& node) {
  const Index width = node.integer();
  node.context().polynomial_columns += width;
  if (node.context().polynomial_columns > ModelFile::most_polynomial_columns)
    node.fail(" is ", width, ", which takes the file past the limit of ", ModelFile::most_polynomial_columns,
              " columns");
  return width;
}

template <>
struct Codec<Dropped> {
  static constexpr const char* kind = "drop";

  static Json write(const Dropped& step) { return {{"inputs", step.inputs()}}; }
  static Dropped read(const Node& node) { return Dropped(read_width(node.member("inputs"))); }
};

/// The map of a step that has been read from `node`, and that is to turn `inputs` columns into `outputs`.
template <class Step>
MapPtr checked_map_of(const Step& step, const Node& node, Index inputs, Index outputs,
                      [[maybe_unused]] bool takes_gaps) {
  check_inputs(node, json::inputs_of(step), inputs, "the step before");
  if constexpr (FittedFeatureStep<Step>) {
    MapPtr map = feature_map_of(step, inputs);
    if (map->size() != outputs) node.fail(" gives ", map->size(), " columns, but its width is ", outputs);
    return map;
  } else {
    return opaque_map(opaque_step(step, inputs, outputs, takes_gaps, OptsIn<Step>));
  }
}

template <class... Steps>
Json write_part(const FittedOn<Steps...>& part, [[maybe_unused]] TrainingLabels& labels) {
  Json steps = Json::array();
  std::apply([&](const Steps&... each) { (steps.push_back(json::write_model(each, labels)), ...); }, part.steps);
  Indices widths;
  Json takes_gaps = Json::array();
  for (const MapPtr& map : part.maps) {
    widths.push_back(map->size());
    const std::vector<Allowed> allowed = map->allowed_inputs(std::vector(to_size(map->size()), Allowed::finite));
    takes_gaps.push_back(std::count(allowed.begin(), allowed.end(), Allowed::finite) == 0);
  }
  return {{"columns", part.columns},
          {"steps", std::move(steps)},
          {"widths", widths},
          {"takes_gaps", std::move(takes_gaps)}};
}

template <class... Steps>
FittedOn<Steps...> read_part(const Node& node, std::type_identity<FittedOn<Steps...>> /*type*/) {
  const Node steps = node.member("steps");
  steps.check_size(Index{sizeof...(Steps)}, "step of the type asked for");
  for (const char* key : {"widths", "takes_gaps"}) node.member(key).check_size(steps.size(), "step");
  const Indices columns = node.member("columns").integers();
  std::vector<MapPtr> maps;
  [[maybe_unused]] const auto read_next = [&]<class Step>(std::type_identity<Step> /*type*/) {
    const Index k = std::ssize(maps);
    Step step = read_model<Step>(steps.element(k));
    maps.push_back(checked_map_of(step, steps.element(k), k == 0 ? std::ssize(columns) : maps.back()->size(),
                                  read_width(node.member("widths").element(k)),
                                  node.member("takes_gaps").element(k).boolean()));
    return step;
  };
  // The elements of a braced list are evaluated in order.
  std::tuple<Steps...> fitted{read_next(std::type_identity<Steps>())...};
  return {columns, std::move(fitted), std::move(maps)};
}

template <class... Parts>
struct Codec<ColumnTransformation<Parts...>> {
  static constexpr const char* kind = "column_transformer";

  static Json write(const ColumnTransformation<Parts...>& step, [[maybe_unused]] TrainingLabels& labels) {
    Json parts = Json::array();
    std::apply([&](const Parts&... each) { (parts.push_back(json::write_part(each, labels)), ...); }, step.parts());
    return {{"inputs", step.inputs()}, {"parts", std::move(parts)}};
  }

  static ColumnTransformation<Parts...> read(const Node& node) {
    const Node parts = node.member("parts");
    parts.check_size(Index{sizeof...(Parts)}, "On of the type asked for");
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return node.make<ColumnTransformation<Parts...>>(
          read_width(node.member("inputs")), json::read_part(parts.element(Index{I}), std::type_identity<Parts>())...);
    }(std::index_sequence_for<Parts...>());
  }
};

inline constexpr std::array<std::string_view, 3> shape_names{"smooth", "line", "category"};

inline Json write_term(const AdditiveTerm& term) {
  return {{"column", write_column(term.column)},
          {"shape", shape_names.at(static_cast<std::size_t>(term.shape))},
          {"penalty", term.penalty},
          {"degrees_of_freedom", term.degrees_of_freedom},
          {"mean_effect", term.mean_effect},
          {"knots", write_codes(term.knots)},
          {"rug", term.rug},
          {"fill", term.fill},
          {"has_other", term.has_other}};
}

inline AdditiveTerm read_term(const Node& node) {
  const Index shape =
      std::find(shape_names.begin(), shape_names.end(), node.member("shape").text()) - shape_names.begin();
  if (shape == std::ssize(shape_names)) node.member("shape").fail_to_be(R"("smooth", "line" or "category")");
  return {read_column(node.member("column")),  static_cast<AdditiveTerm::Shape>(shape),
          node.member("penalty").number(),     node.member("degrees_of_freedom").number(),
          node.member("mean_effect").number(), read_codes(node.member("knots")),
          read_numbers(node.member("rug")),    node.member("fill").number(),
          node.member("has_other").boolean()};
}

template <class Linear>
struct Codec<AdditiveFit<Linear>> {
  static constexpr const char* kind = "additive";

  static Json write(const AdditiveFit<Linear>& model, TrainingLabels& labels) {
    Json terms = Json::array();
    for (const AdditiveTerm& term : model.terms()) terms.push_back(write_term(term));
    return {{"terms", std::move(terms)}, {"model", json::write_model(model.final_step(), labels)}};
  }

  static AdditiveFit<Linear> read(const Node& node) {
    node.member("model").member("coefficients").check_size(1, "score");
    return node.make<AdditiveFit<Linear>>(node.member("terms").list(read_term),
                                          read_model<Linear>(node.member("model")));
  }
};

}  // namespace foldwise::detail::json
