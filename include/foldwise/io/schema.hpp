#pragma once

#include <foldwise/detail/base/arrays.hpp>
#include <foldwise/detail/base/messages.hpp>

namespace foldwise {

/// A column of a table: numeric if it has no levels, and otherwise a category.
struct Column {
  std::string name = {};
  std::vector<std::string> levels = {};

  friend bool operator==(const Column&, const Column&) = default;
};

/// How a table's columns become X and y. Kept with a model, it gives the same encoding for any later file.
struct Schema {
  /// A category becomes one column of zeros and ones per level.
  std::vector<Column> features = {};
  /// A category becomes class labels: the positions of its levels. The name is empty if there is no target.
  Column target = {};
  /// These markers of a missing cell, such as "-999", apply to any table, in addition to those it was read with.
  std::vector<std::string> missing = {};

  /// The most levels that `Table::schema` gives a column.
  static constexpr Index most_levels = 1000;

  /// The names of the columns of X, such as "weight" and "origin=Japan".
  [[nodiscard]] std::vector<std::string> feature_names() const {
    std::vector<std::string> names;
    for (const Column& feature : features) {
      if (feature.levels.empty()) names.push_back(feature.name);
      for (const std::string& level : feature.levels) names.push_back(detail::join({feature.name, "=", level}));
    }
    return names;
  }

  /// The level that a class label stands for. If the target is numeric, the label itself.
  [[nodiscard]] std::string class_name(Index label) const {
    if (target.levels.empty()) return detail::join({label});
    if (label < 0 || label >= std::ssize(target.levels)) {
      detail::reject("Schema::class_name", "label is ", label, ", but the target \"", target.name,
                     "\" has the labels 0 to ", target.levels.size() - 1);
    }
    return detail::at(target.levels, label);
  }

  /// The `class_name` of each of a classifier's predictions.
  [[nodiscard]] std::vector<std::string> class_names(const Eigen::VectorXi& labels) const {
    std::vector<std::string> names(detail::to_size(labels.size()));
    for (Index i = 0; i < labels.size(); ++i) detail::at(names, i) = class_name(labels[i]);
    return names;
  }

  friend bool operator==(const Schema&, const Schema&) = default;
};

}  // namespace foldwise
