#pragma once

#include <foldwise/io/column_profile.hpp>
#include <foldwise/io/csv_options.hpp>
#include <foldwise/io/schema.hpp>
#include <memory>

namespace foldwise {
namespace detail::csv {
class Reader;
struct TableData;
}  // namespace detail::csv

/// Rows of a CSV file. Cells stay text until they are asked for, so a column that nobody uses can hold anything.
/// Columns are found by name, in any letter case. Copies and selections share the text, which never changes.
class Table {
 public:
  /// Makes a table with no rows and no columns.
  Table() = default;

  [[nodiscard]] Index rows() const;
  [[nodiscard]] std::vector<std::string> names() const;
  [[nodiscard]] bool has(std::string_view name) const;

  /// The line of the file on which a row starts, counted from 1.
  [[nodiscard]] Index line(Index row) const;

  /// The number of lines between a row and the one before it, or the header. In a whole file, they are empty rows.
  [[nodiscard]] Index lines_skipped(Index row) const;

  /// Whether any cell would count as missing if `marker` were among `CsvOptions::missing`.
  [[nodiscard]] bool has_marker(const std::string& marker) const;

  /// Whether a column is meant to hold numbers. Stray text does not change that: it is an error when it is read.
  [[nodiscard]] bool is_numeric(std::string_view name) const;
  /// What kind of column this is, and whether a model should take it.
  [[nodiscard]] ColumnProfile profile(std::string_view name) const;
  /// The columns whose kind makes them features, in the file's order, but for those `left_out`, such as the target.
  [[nodiscard]] std::vector<std::string> feature_columns(const std::vector<std::string>& left_out) const;
  [[nodiscard]] Eigen::MatrixXd matrix(const std::vector<std::string>& names, Missing missing = Missing::error) const;

  /// This overload keeps a braced list from being taken for a `Schema`.
  [[nodiscard]] Eigen::MatrixXd matrix(std::initializer_list<std::string> names,
                                       Missing missing = Missing::error) const {
    return matrix(std::vector<std::string>(names), missing);
  }

  /// The columns of `schema.feature_names()`. A missing category that is kept is NaN in all its columns.
  [[nodiscard]] Eigen::MatrixXd matrix(const Schema& schema, Missing missing = Missing::error,
                                       Unseen unseen = Unseen::error) const;
  /// The levels of a schema's feature that this table has and the schema lacks, in ascending order.
  [[nodiscard]] std::vector<std::string> unseen_levels(const Column& feature) const;

  [[nodiscard]] Eigen::VectorXd vector(std::string_view name, Missing missing = Missing::error) const;

  /// The target: its numbers, or the class labels of its levels.
  [[nodiscard]] Eigen::VectorXd vector(const Schema& schema) const;

  /// The cells as they are written, without their quotes and the spaces outside those.
  [[nodiscard]] std::vector<std::string> text(std::string_view name) const;

  /// The cells as labels of groups: equal where they are the same number, or differ only as "p1" and "P1 " do.
  [[nodiscard]] std::vector<std::string> keys(std::string_view name) const;

  /// Numbers that put the rows in order of time: the column's own, or ones that ascend with its dates.
  [[nodiscard]] Eigen::VectorXd time_order(std::string_view name) const;

  /// Makes text columns, and those listed in `categories`, into categories with their levels in ascending order.
  [[nodiscard]] Schema schema(const std::vector<std::string>& features, std::string_view target = {},
                              const std::vector<std::string>& categories = {}) const;

  /// The rows in which none of these columns is missing.
  [[nodiscard]] Table drop_missing(const std::vector<std::string>& names) const;

  /// The rows at these positions, counted from 0, in this order. They keep their line numbers.
  [[nodiscard]] Table take_rows(const std::vector<Index>& positions) const;

 private:
  friend class detail::csv::Reader;

  explicit Table(detail::csv::TableData contents);
  [[nodiscard]] const detail::csv::TableData& data() const;

  std::shared_ptr<const detail::csv::TableData> data_;
};

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/csv/table.ipp>
#endif
