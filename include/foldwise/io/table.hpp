#pragma once

#include <foldwise/core/parallel.hpp>
#include <foldwise/detail/csv/columns.hpp>
#include <memory>

namespace foldwise {

/// Rows of a CSV file. Cells stay text until they are asked for, so a column that nobody uses can hold anything.
/// Columns are found by name, in any letter case. Copies and selections share the text, which never changes.
class Table {
 public:
  /// No rows and no columns.
  Table() = default;

  [[nodiscard]] Index rows() const { return std::ssize(rows_); }
  [[nodiscard]] std::vector<std::string> names() const { return heading().names; }

  [[nodiscard]] bool has(std::string_view name) const {
    return !heading().lower_names.find(detail::csv::lower_case(detail::csv::trim(name))).empty();
  }

  /// The line of the file on which a row starts, counted from 1.
  [[nodiscard]] Index line(Index row) const { return record("Table::line", row).line; }

  /// The number of lines between a row and the one before it, or the header. In a whole file, they are empty rows.
  [[nodiscard]] Index lines_skipped(Index row) const {
    const Index start = record("Table::lines_skipped", row).line;
    return std::max<Index>(0, start - (row > 0 ? detail::at(rows_, row - 1)->next_line() : heading().body_line));
  }

  /// Whether some cell would match this mark of a missing cell.
  [[nodiscard]] bool has_marker(const std::string& marker) const {
    const detail::csv::Markers markers({marker}, heading().notation);
    for (const detail::csv::Record* row : rows_) {
      for (Index j = 0; j < std::ssize(heading().names); ++j) {
        if (markers.match(row->bare(j), heading().notation_of(j))) return true;
      }
    }
    return false;
  }

  /// Whether a column is meant to hold numbers. Stray text does not change that: it is an error when it is read.
  [[nodiscard]] bool is_numeric(std::string_view name) const {
    return reader("Table::is_numeric", name).is_numeric(rows_);
  }

  [[nodiscard]] Eigen::MatrixXd matrix(const std::vector<std::string>& names, Missing missing = Missing::error) const {
    Schema numeric;
    for (const std::string& name : names) numeric.features.push_back({.name = name});
    return matrix(numeric, missing);
  }

  /// Keeps a braced list from being taken for a `Schema`.
  [[nodiscard]] Eigen::MatrixXd matrix(std::initializer_list<std::string> names,
                                       Missing missing = Missing::error) const {
    return matrix(std::vector<std::string>(names), missing);
  }

  /// The columns of `schema.feature_names()`. A missing category that is kept is NaN in each of its columns.
  [[nodiscard]] Eigen::MatrixXd matrix(const Schema& schema, Missing missing = Missing::error) const {
    using namespace detail;
    constexpr std::string_view caller = "Table::matrix";
    const csv::Markers markers = markers_with(schema.missing);
    std::vector<csv::ColumnReader> readers;
    std::vector<csv::Lookup> levels;
    Index width = 0;
    for (const Column& feature : schema.features) {
      readers.emplace_back(caller, heading(), feature.name, markers);
      levels.emplace_back(feature.levels);
      width += std::max<Index>(1, std::ssize(feature.levels));
    }
    check_memory(caller, "the matrix", bytes_of(rows(), width), default_memory_limit);
    MatrixXd X = allocate(rows(), width);

    const auto fill_row = [&](Index i) {
      Index j = 0;
      for (std::size_t k = 0; k < readers.size(); ++k) {
        const Column& feature = schema.features[k];
        if (feature.levels.empty()) {
          X(i, j++) = readers[k].number(*at(rows_, i), missing);
          continue;
        }
        const Index level = readers[k].level(*at(rows_, i), feature, levels[k], missing);
        for (Index l = 0; l < std::ssize(feature.levels); ++l)
          X(i, j++) = level < 0 ? not_a_number : l == level ? 1 : 0;
      }
    };
    const Index step = std::max<Index>(32, 65536 / (width + 1));
    const Index tasks = divide_up(rows(), step);
    parallel_for(tasks, threads_for(tasks, 15 * to_double(X.size())), [&](Index task, Index /*worker*/) {
      for (Index i = task * step; i < std::min(rows(), (task + 1) * step); ++i) fill_row(i);
    });
    return X;
  }

  [[nodiscard]] Eigen::VectorXd vector(std::string_view name, Missing missing = Missing::error) const {
    return values({.name = std::string(name)}, missing, heading().markers);
  }

  /// The target: its numbers, or the class labels of its levels.
  [[nodiscard]] Eigen::VectorXd vector(const Schema& schema) const {
    if (schema.target.name.empty()) detail::reject("Table::vector", "the schema has no target");
    return values(schema.target, Missing::error, markers_with(schema.missing));
  }

  /// The cells as they are written, without their quotes and the spaces outside those.
  [[nodiscard]] std::vector<std::string> text(std::string_view name) const {
    const Index j = heading().position("Table::text", name);
    std::vector<std::string> cells(rows_.size());
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = rows_[i]->unescaped(j);
    return cells;
  }

  /// The cells as labels of groups: equal where they are the same number, or differ only as "p1" and "P1 " do.
  [[nodiscard]] std::vector<std::string> keys(std::string_view name) const {
    const detail::csv::ColumnReader column = reader("Table::keys", name);
    std::vector<std::string> cells(rows_.size());
    for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = column.key(*rows_[i]);
    return cells;
  }

  /// Makes text columns, and those listed in `categories`, into categories with their levels in ascending order.
  [[nodiscard]] Schema schema(const std::vector<std::string>& features, std::string_view target = {},
                              const std::vector<std::string>& categories = {}) const {
    constexpr std::string_view caller = "Table::schema";
    detail::Indices declared(heading().names.size());
    for (const std::string& name : categories) detail::at(declared, heading().position(caller, name)) = 1;
    const auto describe = [&](std::string_view name) {
      const detail::csv::ColumnReader column = reader(caller, name);
      return column.describe(rows_, detail::at(declared, column.position()) != 0);
    };
    Schema result;
    const detail::csv::Markers usual(CsvOptions{}.missing, {});
    for (const std::string& marker : heading().markers.texts()) {
      if (!usual.is_missing(marker, {})) result.missing.push_back(marker);
    }
    if (!target.empty()) result.target = describe(target);
    for (const std::string& name : features) {
      result.features.push_back(describe(name));
      if (result.features.back().name == result.target.name)
        detail::reject(caller, "the target ", detail::csv::excerpt(target), " is also among the features");
    }
    return result;
  }

  /// The rows in which none of these columns is missing.
  [[nodiscard]] Table drop_missing(const std::vector<std::string>& names) const {
    Table kept = *this;
    for (const std::string& name : names) {
      const detail::csv::ColumnReader column = reader("Table::drop_missing", name);
      std::erase_if(kept.rows_, [&](const detail::csv::Record* row) { return column.is_missing(*row); });
    }
    return kept;
  }

  /// The rows at these positions, counted from 0, in this order. They keep their line numbers.
  [[nodiscard]] Table take_rows(const std::vector<Index>& positions) const {
    Table taken;
    taken.heading_ = heading_;
    taken.blocks_ = blocks_;
    for (const Index row : positions) taken.rows_.push_back(&record("Table::take_rows", row));
    return taken;
  }

 private:
  friend class CsvReader;

  [[nodiscard]] const detail::csv::Heading& heading() const {
    static const detail::csv::Heading none;
    return heading_ ? *heading_ : none;
  }

  [[nodiscard]] detail::csv::ColumnReader reader(std::string_view caller, std::string_view name) const {
    return {caller, heading(), name, heading().markers};
  }

  [[nodiscard]] detail::csv::Markers markers_with(const std::vector<std::string>& more) const {
    detail::csv::Markers markers = heading().markers;
    markers.add(more, heading().notation);
    return markers;
  }

  [[nodiscard]] const detail::csv::Record& record(std::string_view caller, Index row) const {
    if (row < 0 || row >= rows()) detail::reject(caller, "there is no row ", row, " in a table of ", rows(), " rows");
    return *detail::at(rows_, row);
  }

  [[nodiscard]] Eigen::VectorXd values(const Column& column, Missing missing,
                                       const detail::csv::Markers& markers) const {
    const detail::csv::ColumnReader cells("Table::vector", heading(), column.name, markers);
    const detail::csv::Lookup levels(column.levels);
    Eigen::VectorXd y(rows());
    for (Index i = 0; i < rows(); ++i) {
      const detail::csv::Record& row = *detail::at(rows_, i);
      y[i] = column.levels.empty() ? cells.number(row, missing)
                                   : detail::to_double(cells.level(row, column, levels, missing));
    }
    return y;
  }

  std::shared_ptr<const detail::csv::Heading> heading_;
  std::vector<std::shared_ptr<const detail::csv::Block>> blocks_;
  detail::csv::Rows rows_;  // which point into the blocks
};

}  // namespace foldwise
