// Decides which rows and columns of a table are used, and says why the others are not.
#pragma once

#include <set>

#include "arguments.hpp"
#include "encoding.hpp"

namespace tune_csv {

/// `markers` are those of a saved model.
inline fw::Table read_table(const Arguments& arguments, const Strings& markers = {}) {
  fw::CsvOptions options = arguments.csv;
  for (const Strings& more : {arguments.missing, markers})
    options.missing.insert(options.missing.end(), more.begin(), more.end());
  std::istringstream decoded(arguments.encoding.empty() ? "" : read_as_utf8(arguments.file, arguments.encoding));
  fw::Table table = arguments.encoding.empty() ? fw::read_csv(arguments.file, options) : fw::read_csv(decoded, options);
  if (table.rows() == 0) fail(arguments.file, " has no rows of data");
  return table;
}

inline void note_unused_markers(const fw::Table& table, const Arguments& arguments, std::ostream& notes) {
  for (const std::string& marker : arguments.missing) {
    if (!table.has_marker(marker)) print_line(notes, "--missing ", marker, " matches no cell.");
  }
}

/// The name as the file spells it. Throws, listing the columns, if there is none such.
inline std::string column_name(const fw::Table& table, const std::string& name) {
  const Strings names = table.names();
  // A name that several columns share can be ignored, though it cannot be read.
  for (const std::string& shared : contains(names, name) ? Strings{name} : names) {
    if (lower_case(shared) == lower_case(name) && std::ranges::count(names, shared) > 1) return shared;
  }
  return table.take_rows({}).schema({name}).features.front().name;
}

/// The columns in lists with commas, each once. A name that itself has a comma is taken whole.
inline Strings column_names(const fw::Table& table, const Strings& lists) {
  Strings names;
  for (const std::string& list : lists) {
    for (const std::string& item : table.has(list) ? Strings{list} : split_at_commas(list)) {
      if (std::string name = column_name(table, item); !contains(names, name)) names.push_back(std::move(name));
    }
  }
  return names;
}

inline Index count_blanks(const fw::Table& table, const std::string& name) {
  return std::ranges::count_if(table.text(name), [](const std::string& cell) { return cell.empty(); });
}

inline bool is_tick_box(const fw::Table& table, const std::string& name) {
  return table.profile(name).kind == fw::ColumnKind::tick_box;
}

/// The columns that every row needs, and that are not features: the target, and any time, group or weights.
inline Strings key_columns(const fw::Table& table, const Arguments& arguments) {
  if (arguments.target.empty()) {
    const Strings names = table.names();
    fail("say which column to predict, as in --target \"", names.empty() ? "COLUMN" : names.back(), '"');
  }
  Strings names{column_name(table, arguments.target)};
  for (const std::string& name : {arguments.time, arguments.group, arguments.weights}) {
    if (name.empty()) continue;
    names.push_back(column_name(table, name));
    if (names.back() == names.front())
      fail("the target \"", name, "\" cannot also be the time, the group or the weights");
  }
  return names;
}

inline fw::Table usable_rows(fw::Table table, const Arguments& arguments, std::ostream& notes) {
  note_unused_markers(table, arguments, notes);
  const Strings keys = key_columns(table, arguments);
  if (is_tick_box(table, keys.front()))
    fail("the target \"", keys.front(),
         "\" has one value and blanks, which count as missing; fill them with a second value");
  for (const std::string& name : keys) {
    const Index before = table.rows();
    table = table.drop_missing({name});
    if (table.rows() == 0) fail("column \"", name, "\" is empty");
    if (table.rows() < before)
      print_line(notes, "Dropped ", counted(before - table.rows(), "row"), " without ", name, '.');
  }
  if (!arguments.weights.empty()) {
    const Eigen::VectorXd weights = table.vector(arguments.weights);
    Index row = 0;
    if (weights.minCoeff(&row) < 0)
      fail("line ", table.line(row), ", column \"", arguments.weights, "\": a weight must not be negative");
  }
  return table;
}

/// Says how a column of numbers was read, where that may surprise.
inline void note_numbers(const std::string& name, const fw::ColumnProfile& profile, std::ostream& notes) {
  if (!profile.unit.empty()) print_line(notes, name, " is read as numbers, without their ", profile.unit, " sign.");
  if (!profile.suspected_marker) return;
  const std::string marker = to_text(*profile.suspected_marker, 15);
  print_line(notes, "If ", marker, " in ", name, " means a missing value, add --missing ", marker, '.');
}

inline Strings choose_features(const fw::Table& table, const Arguments& arguments, std::ostream& notes) {
  const Strings keys = key_columns(table, arguments);
  const Strings ignored = column_names(table, arguments.ignore);
  const Strings categories = column_names(table, arguments.categories);
  const bool are_given = !arguments.features.empty();
  std::vector<std::pair<std::string, fw::ColumnProfile>> candidates;
  for (const std::string& name : are_given ? column_names(table, arguments.features) : table.names()) {
    if (are_given && contains(keys, name))
      fail('"', name, "\" is the target, time, group or weights, so it cannot be a feature");
    if (contains(keys, name) || contains(ignored, name)) continue;
    fw::ColumnProfile profile = table.profile(name);
    profile.is_feature = profile.is_feature || are_given || contains(categories, name);
    candidates.emplace_back(name, profile);
  }
  // With nothing else to predict from, numbers that rise by one are the steps of an experiment.
  const bool has_others = std::ranges::any_of(candidates, [](const auto& column) { return column.second.is_feature; });
  Strings features;
  for (const auto& [name, profile] : candidates) {
    if (profile.is_feature || (!has_others && profile.kind == fw::ColumnKind::counter)) {
      features.push_back(name);
      note_numbers(name, profile, notes);
    } else {
      print_line(notes, "Left out ", name, ": ", profile.description, '.');
    }
  }
  if (features.empty()) fail("no column is left to predict \"", keys.front(), "\" from; --features can name some");
  return features;
}

/// Whether the target is taken as classes.
inline bool choose_task(const fw::Table& table, const Arguments& arguments, std::ostream& notes) {
  const std::string target = column_name(table, arguments.target);
  if (!table.is_numeric(target)) {
    if (arguments.classes == false) fail("the target \"", target, "\" is text, so it cannot have --task regression");
    return true;
  }
  if (arguments.classes.value_or(contains(column_names(table, arguments.categories), target))) return true;
  const Eigen::VectorXd y = table.vector(target);
  const std::set<double> values(y.begin(), y.end());
  if (values.size() == 1) fail("the target \"", target, "\" has only one value, so there is nothing to predict");
  if (arguments.classes == false) return false;
  if (values.size() == 2) {
    print_line(notes, target, " has two values, taken as classes; --task regression takes them as quantities.");
  } else if (values.size() <= 10 && std::ranges::all_of(values, [](double v) { return v == std::floor(v); })) {
    print_line(notes, target, " has ", values.size(),
               " values, taken as quantities; --task classes takes them as classes.");
  }
  return values.size() == 2;
}

/// A class is rare if it has no row each to test, to validate and to train on.
inline void check_classes(const fw::Table& table, const fw::Schema& schema, std::ostream& notes) {
  const auto& [target, levels] = schema.target;
  if (levels.size() == 1) fail("the target \"", target, "\" has only one class, so there is nothing to predict");
  const Eigen::VectorXd labels = table.vector(schema);
  std::set<double> numbers;
  Strings rare;
  for (Index label = 0; label < std::ssize(levels); ++label) {
    const std::string name = schema.class_name(label);
    if (const auto number = to_number(name); number && !numbers.insert(*number).second)
      fail("class \"", name, "\" of \"", target, "\" is another class's number, written differently; correct one");
    if (const Index rows = std::ranges::count(labels, static_cast<double>(label)); rows < 3)
      rare.push_back(concat("class ", name, " has only ", counted(rows, "row")));
  }
  if (levels.size() - rare.size() < 2 || 2 * rare.size() > levels.size())
    fail("in \"", target, "\", ", rare.front(), "; at least two classes, and half of them, need 3 or more");
  for (const std::string& fact : rare)
    print_line(notes, "In ", target, ", ", fact, ", too few to learn or test it well.");
}

inline fw::Schema choose_schema(const fw::Table& table, const Arguments& arguments, std::ostream& notes) {
  Strings categories = column_names(table, arguments.categories);
  const std::string target = column_name(table, arguments.target);
  const bool has_classes = choose_task(table, arguments, notes);
  if (!has_classes) std::erase(categories, target);
  if (has_classes && table.is_numeric(target)) categories.push_back(target);

  const Strings features = choose_features(table, arguments, notes);
  Strings tick_boxes = features;
  std::erase_if(tick_boxes, [&](const std::string& name) { return !is_tick_box(table, name); });
  categories.insert(categories.end(), tick_boxes.begin(), tick_boxes.end());

  fw::Schema schema = table.schema(features, target, categories).coded();
  if (has_classes) check_classes(table, schema, notes);
  if (!has_classes) note_numbers(target, table.profile(target), notes);
  for (auto& [name, levels] : schema.features) {
    if (contains(tick_boxes, name)) {
      print_line(notes, name, " is a tick box: ", levels.front(), " and blank are its 2 levels.");
      levels.insert(levels.begin(), "");
    } else if (!levels.empty()) {
      print_line(notes, name, " is a category of ", levels.size(), " levels.");
    }
  }
  return schema;
}

inline void note_missing_cells(const fw::Table& table, const fw::Schema& schema, std::ostream& notes) {
  for (const auto& [name, levels] : schema.features) {
    const Index unticked = contains(levels, "") ? count_blanks(table, name) : 0;
    const Index missing = table.rows() - table.drop_missing({name}).rows() - unticked;
    if (missing == 0) continue;
    print_line(notes, name, " is missing in ", counted(missing, "row"), ": ",
               levels.empty() ? "filled from the training rows." : "a level of its own.");
  }
}

}  // namespace tune_csv
