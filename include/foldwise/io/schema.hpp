#pragma once

#include <foldwise/core/column.hpp>
#include <foldwise/detail/base/arrays.hpp>
#include <foldwise/detail/base/messages.hpp>

namespace foldwise {

/// How a table's columns become X and y. Kept with a model, it gives the same encoding for any later file.
struct Schema {
  /// A category becomes one column of zeros and ones per level, unless the schema `is_coded`.
  std::vector<Column> features = {};
  /// A category becomes class labels: the positions of its levels. The name is empty if there is no target.
  Column target = {};
  /// These markers of a missing cell, such as "-999", apply to any table, in addition to those it was read with.
  std::vector<std::string> missing = {};

  /// Whether a category is one column of X, which holds the positions of its levels.
  bool is_coded = false;

  /// The most levels that `Table::schema` gives a text column by itself, and one that it is told is a category.
  static constexpr Index most_levels = 1000;
  static constexpr Index most_declared_levels = 1'000'000;

  /// The same schema, with one column of X for each feature. `OneHotEncoder` and `AdditiveModel` take that form.
  [[nodiscard]] Schema coded() const { return {features, target, missing, true}; }

  // These three give positions in a coded X, as `On` takes them.

  [[nodiscard]] std::vector<Index> columns(const std::vector<std::string>& names) const;
  [[nodiscard]] std::vector<Index> numeric_columns() const { return columns_of_kind(false); }
  [[nodiscard]] std::vector<Index> category_columns() const { return columns_of_kind(true); }

  /// Makes a level the first of its category, and so the one that `drop_first` leaves out.
  void set_reference(std::string_view category, std::string_view level);
  /// Puts a category's levels, or the target's, in this order. The list must have them all, and may have more.
  void set_levels(std::string_view category, std::vector<std::string> levels);

  /// The columns of X. Only in a coded schema do they have levels.
  [[nodiscard]] std::vector<Column> input_columns() const;

  /// The names of the columns of X, such as "weight" and "origin=Japan".
  [[nodiscard]] std::vector<std::string> feature_names() const {
    std::vector<std::string> names;
    for (const Column& feature : features) {
      if (is_coded || feature.levels.empty()) {
        names.push_back(feature.name);
        continue;
      }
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

 private:
  [[nodiscard]] std::vector<Index> columns_of_kind(bool categories) const;
  [[nodiscard]] Index position(std::string_view caller, std::string_view name) const;
  [[nodiscard]] std::vector<std::string>& levels_of(std::string_view caller, std::string_view category);
};

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/csv/schema.ipp>
#endif
