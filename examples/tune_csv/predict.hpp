// Predicts a file from a saved model, as CSV.
#pragma once

#include <foldwise/io/json.hpp>

#include "columns.hpp"

namespace tune_csv {

/// Its cells are `texts` or, if there are none, `numbers`.
struct OutputColumn {
  std::string name;
  Strings texts = {};
  Eigen::VectorXd numbers = {};
};

inline void print_csv(std::ostream& out, const std::vector<OutputColumn>& columns, Index rows) {
  fw::CsvWriter csv;
  for (const OutputColumn& column : columns) csv.text(column.name);
  csv.end_row();
  for (Index i = 0; i < rows; ++i) {
    for (const OutputColumn& column : columns) {
      if (column.texts.empty()) {
        csv.number(column.numbers[i]);
      } else {
        csv.text(column.texts[static_cast<std::size_t>(i)]);
      }
    }
    csv.end_row();
    out << csv.take();
  }
}

/// An empty row gets no prediction, which shifts those after it.
inline void note_empty_rows(const fw::Table& table, std::ostream& notes) {
  Index count = 0;
  Index first = 0;
  for (Index row = 0; row < table.rows(); ++row) {
    if (count == 0) first = table.line(row) - table.lines_skipped(row);
    count += table.lines_skipped(row);
  }
  if (count > 0)
    print_line(notes, "No prediction for ", counted(count, "empty row"), ", the first on line ", first,
               "; write NA in a row to keep it.");
}

inline void note_unseen_levels(const fw::Table& table, const fw::Schema& schema, std::ostream& notes) {
  for (const fw::Column& feature : schema.features) {
    const Strings levels = table.unseen_levels(feature);
    if (levels.empty()) continue;
    print_line(notes, feature.name, " has the unseen level ", levels.front(),
               levels.size() > 1 ? concat(" and ", levels.size() - 1, " more") : "", ": no level's effect is added.");
  }
}

/// One row of `out` for each of the file's, in its order.
inline void predict(const Arguments& arguments, std::ostream& out, std::ostream& notes) {
  const fw::Schema schema = fw::load_schema(arguments.model);
  const fw::Table table = read_table(arguments, schema.missing);
  // The schema finds the columns by name, and encodes them as they were in training.
  const Eigen::MatrixXd X = table.matrix(schema, fw::Missing::keep, fw::Unseen::keep);

  // The kind of the winner varies from file to file.
  const auto model = fw::load<fw::AnyModel>(arguments.model);

  std::vector<OutputColumn> columns;
  for (const std::string& name : column_names(table, arguments.keep)) columns.push_back({name, table.text(name)});
  const std::string heading = "predicted_" + schema.target.name;
  if (schema.target.levels.empty()) {
    columns.push_back({.name = heading, .numbers = model.predict(X)});
  } else {
    columns.push_back({heading, schema.class_names(model.predict(X).cast<int>())});
    const Eigen::MatrixXd probabilities = model.predict_proba(X);
    for (Index k = 0; const std::string& name : schema.class_names(model.classes()))
      columns.push_back({.name = "probability_" + name, .numbers = probabilities.col(k++)});
  }
  note_unused_markers(table, arguments, notes);
  note_empty_rows(table, notes);
  note_unseen_levels(table, schema, notes);
  note_missing_cells(table, schema, notes);
  print_csv(out, columns, table.rows());
}

}  // namespace tune_csv
