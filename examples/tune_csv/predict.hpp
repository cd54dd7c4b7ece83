// Predicts a file from a saved model, as CSV.
#pragma once

#include <foldwise/io/json.hpp>

#include "columns.hpp"
#include "model.hpp"

namespace tune_csv {

/// Quoted as in RFC 4180, and with an apostrophe before what a spreadsheet would run as a formula.
inline std::string csv_cell(std::string text) {
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start != std::string::npos && text.find_first_of("=+-@") == start && !to_number(text)) text.insert(0, "'");
  if (text.find_first_of(",;\"\t\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

struct OutputColumn {
  std::string name;
  Strings cells;
};

inline OutputColumn numeric_column(const std::string& name, const Eigen::VectorXd& values) {
  OutputColumn column{name, {}};
  for (const double value : values) column.cells.push_back(to_exact_text(value));
  return column;
}

inline void print_csv(std::ostream& out, const std::vector<OutputColumn>& columns) {
  const auto print_row = [&](const auto& cell_of) {
    for (const OutputColumn& column : columns)
      out << csv_cell(cell_of(column)) << (&column == &columns.back() ? '\n' : ',');
  };
  print_row([](const OutputColumn& column) { return column.name; });
  for (std::size_t i = 0; i < columns.front().cells.size(); ++i)
    print_row([i](const OutputColumn& column) { return column.cells[i]; });
}

/// One row of `out` for each of the file's, in its order.
inline void predict(const Arguments& arguments, std::ostream& out, std::ostream& notes) {
  const fw::Schema schema = fw::load_schema(arguments.model);
  const fw::Table table = fw::read_csv(arguments.file, arguments.csv);
  if (table.rows() == 0) fail(arguments.file, " has no rows of data");
  // The schema finds the columns by name, and encodes them as they were in training.
  const Eigen::MatrixXd X = table.matrix(schema, fw::Missing::keep);

  std::vector<OutputColumn> columns;
  for (const std::string& name : column_names(table, arguments.keep)) columns.push_back({name, table.text(name)});
  const std::string heading = "predicted_" + schema.target.name;
  if (schema.target.levels.empty()) {
    columns.push_back(numeric_column(heading, fw::load<Regressor>(arguments.model).predict(X)));
  } else {
    const auto model = fw::load<Classifier>(arguments.model);
    columns.push_back({heading, schema.class_names(model.predict(X))});
    const Eigen::MatrixXd probabilities = model.predict_proba(X);
    for (Index k = 0; const std::string& name : schema.class_names(model.classes()))
      columns.push_back(numeric_column("probability_" + name, probabilities.col(k++)));
  }
  note_missing_cells(table, schema, notes);
  print_csv(out, columns);
}

}  // namespace tune_csv
