// Decides which rows and columns of a table are used, and says why the others are not.
#pragma once

#include <cctype>
#include <set>

#include "arguments.hpp"

namespace tune_csv {

/// `markers` are those of a saved model.
inline fw::Table read_table(const Arguments& arguments, const Strings& markers = {}) {
  fw::CsvOptions options = arguments.csv;
  for (const Strings& more : {arguments.missing, markers})
    options.missing.insert(options.missing.end(), more.begin(), more.end());
  fw::Table table = fw::read_csv(arguments.file, options);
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

/// The text with each digit as 9: "2024-01-31" gives "9999-99-99".
inline std::string shape_of(std::string text) {
  std::ranges::replace_if(text, [](char c) { return c >= '0' && c <= '9'; }, '9');
  return text;
}

/// Whether it starts with a day, a month and a year of four digits, in one of the usual orders.
inline bool is_date(const std::string& cell) {
  std::string shape = shape_of(cell);
  std::ranges::replace_if(shape, [](char c) { return c == '/' || c == '.'; }, '-');
  constexpr std::array shapes{"9999-99-9", "9999-9-9", "99-99-9999", "99-9-9999", "9-99-9999", "9-9-9999"};
  return std::ranges::any_of(shapes, [&](const char* start) { return shape.starts_with(start); });
}

/// Nothing in the values tells an identifier from a measurement such as a year, so the name has to.
inline bool names_identifier(std::string name) {
  if (name.size() > 2 && std::islower(static_cast<unsigned char>(name[name.size() - 3])) != 0 &&
      (name.ends_with("Id") || name.ends_with("ID")))
    return true;
  name = lower_case(name);
  return contains({"id", "index", "row", "rownames", "unnamed: 0"}, name) || name.ends_with("_id") ||
         name.ends_with(" id");
}

/// pandas and R write the row numbers in a first column without a name, and keep them when rows are dropped or
/// shuffled. Without a header no column has a name, so there the numbers must also follow the lines.
inline bool is_row_numbers(const fw::Table& table, const std::string& name) {
  if (name != "column1") return false;
  Index position = 0;
  const bool has_header = std::ranges::any_of(
      table.names(), [&](const std::string& other) { return other != concat("column", ++position); });
  std::set<double> numbers;
  std::set<double> lags;
  for (Index row = 0; const std::string& cell : table.text(name)) {
    const std::optional<double> number = to_number(cell);
    if (!number || *number != std::floor(*number) || !numbers.insert(*number).second) return false;
    lags.insert(static_cast<double>(table.line(row++)) - *number);
  }
  return has_header || (lags.size() == 1 && *lags.begin() >= 0);
}

inline Index count_blanks(const fw::Table& table, const std::string& name) {
  return std::ranges::count_if(table.text(name), [](const std::string& cell) { return cell.empty(); });
}

/// Whether the filled cells of a column, of which there are some, are all the same.
inline bool has_one_value(const fw::Table& table, const std::string& name) {
  const Strings cells = table.drop_missing({name}).text(name);
  return !cells.empty() && std::ranges::count(cells, cells.front()) == std::ssize(cells);
}

/// One value or a blank, as in a form's box that is ticked or not.
inline bool is_tick_box(const fw::Table& table, const std::string& name) {
  return count_blanks(table, name) > 0 && has_one_value(table, name);
}

/// Why a column would make a poor feature, if it would.
inline std::optional<std::string> reason_to_leave_out(const fw::Table& table, const std::string& name) {
  const Strings cells = table.drop_missing({name}).text(name);
  if (cells.empty()) return "it is empty";
  if (is_tick_box(table, name)) return std::nullopt;
  if (has_one_value(table, name)) return "it has only one value";
  if (std::ranges::all_of(cells, is_date)) return "it holds dates";
  if (is_row_numbers(table, name)) return "it numbers the rows";
  const bool is_numeric = table.is_numeric(name);
  if (is_numeric && !names_identifier(name)) return std::nullopt;
  const Index distinct = std::ssize(std::set<std::string_view>(cells.begin(), cells.end()));
  if (2 * distinct <= std::ssize(cells) && (is_numeric || distinct <= fw::Schema::most_levels)) return std::nullopt;
  return concat(is_numeric ? "an identifier" : "text", " with ", distinct, " different values in ", cells.size(),
                " rows");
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

inline Strings choose_features(const fw::Table& table, const Arguments& arguments, std::ostream& notes) {
  const Strings keys = key_columns(table, arguments);
  const Strings ignored = column_names(table, arguments.ignore);
  const Strings categories = column_names(table, arguments.categories);
  const bool are_given = !arguments.features.empty();
  Strings features;
  for (const std::string& name : are_given ? column_names(table, arguments.features) : table.names()) {
    if (are_given && contains(keys, name))
      fail('"', name, "\" is the target, time, group or weights, so it cannot be a feature");
    if (contains(keys, name) || contains(ignored, name)) continue;
    if (const auto reason = are_given || contains(categories, name) ? std::nullopt : reason_to_leave_out(table, name)) {
      print_line(notes, "Left out ", name, ": ", *reason, '.');
    } else {
      features.push_back(name);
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

/// The splits need a row of each class to test, one to validate and one to train on.
inline void check_classes(const fw::Table& table, const fw::Schema& schema) {
  const auto& [target, levels] = schema.target;
  if (levels.size() == 1) fail("the target \"", target, "\" has only one class, so there is nothing to predict");
  const Eigen::VectorXd labels = table.vector(schema);
  std::set<double> numbers;
  for (Index label = 0; label < std::ssize(levels); ++label) {
    const std::string name = schema.class_name(label);
    if (const auto number = to_number(name); number && !numbers.insert(*number).second)
      fail("class \"", name, "\" of \"", target, "\" is another class's number, written differently; correct one");
    if (const Index rows = std::ranges::count(labels, static_cast<double>(label)); rows < 3)
      fail("class \"", name, "\" of \"", target, "\" has only ", counted(rows, "row"), "; each class needs 3 or more");
  }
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
  if (has_classes) check_classes(table, schema);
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
               levels.empty() ? "filled from" : "a level of its own, if it is missing in",
               " the rows that the model is fitted to.");
  }
}

}  // namespace tune_csv
