#pragma once

#include <foldwise/detail/json/shape.hpp>
#include <foldwise/io/schema.hpp>

namespace foldwise::detail::json {

inline Json write_column(const Column& column) { return {{"name", column.name}, {"levels", column.levels}}; }

inline Column read_column(const Node& node) {
  const Node levels = node.member("levels");
  Column column{node.member("name").text(), levels.list([](const Node& level) { return level.text(); })};
  std::vector<std::string> sorted = column.levels;
  std::sort(sorted.begin(), sorted.end());
  if (const auto twin = std::adjacent_find(sorted.begin(), sorted.end()); twin != sorted.end())
    levels.fail(" has ", excerpt(*twin), " twice");
  return column;
}

inline Json write_schema(const Schema& schema) {
  Json features = Json::array();
  for (const Column& feature : schema.features) features.push_back(write_column(feature));
  Json result = {{"features", std::move(features)}, {"target", write_column(schema.target)}};
  if (!schema.missing.empty()) result["missing"] = schema.missing;
  if (schema.is_coded) result["coded"] = true;
  return result;
}

inline Schema read_schema(const Node& node) {
  Schema schema{node.member("features").list(read_column), read_column(node.member("target"))};
  if (node.value().contains("missing"))
    schema.missing = node.member("missing").list([](const Node& marker) { return marker.text(); });
  schema.is_coded = node.value().contains("coded") && node.member("coded").boolean();
  return schema;
}

/// Checks the file's schema, if it has one, against the inputs and class labels of its model.
inline void check_schema(const Node& file, Count inputs, const Eigen::VectorXi& labels) {
  if (!file.value().contains("schema")) return;
  const Schema schema = read_schema(file.member("schema"));
  Index columns = 0;
  for (const Column& feature : schema.features)
    columns += schema.is_coded ? 1 : std::max<Index>(1, std::ssize(feature.levels));
  check_inputs(file.member("model"), inputs, columns, "the schema");
  const Index levels = std::ssize(schema.target.levels);
  for (const int label : labels) {
    if (levels > 0 && (label < 0 || label >= levels))
      file.member("model").fail(" has the class ", label, ", but the schema's target has the labels 0 to ", levels - 1);
  }
}

}  // namespace foldwise::detail::json
