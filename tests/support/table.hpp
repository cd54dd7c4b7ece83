#pragma once

#include <algorithm>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/problems.hpp"

namespace support {

/// A comma-separated file with a header and no quoting.
class Table {
 public:
  explicit Table(const std::string& path) {
    std::ifstream file(path);
    std::string line;
    if (!std::getline(file, line)) throw std::runtime_error("cannot read " + path);
    header_ = cells_of(line);
    while (std::getline(file, line)) rows_.push_back(cells_of(line));
  }

  [[nodiscard]] Index rows() const { return static_cast<Index>(rows_.size()); }

  [[nodiscard]] const std::string& text(Index row, const std::string& name) const { return cell(row, position(name)); }
  [[nodiscard]] double number(Index row, const std::string& name) const { return std::stod(text(row, name)); }
  [[nodiscard]] VectorXd column(const std::string& name) const { return columns(name, name); }

  /// The columns from `first` to `last` inclusive, or to the end.
  [[nodiscard]] MatrixXd columns(const std::string& first, const std::string& last = "") const {
    const Index start = position(first);
    MatrixXd values(rows(), position(last.empty() ? header_.back() : last) - start + 1);
    for (Index i = 0; i < values.rows(); ++i) {
      for (Index j = 0; j < values.cols(); ++j) values(i, j) = std::stod(cell(i, start + j));
    }
    return values;
  }

  /// The rows that have `value` in the column `name`. There must be some.
  [[nodiscard]] Table where(const std::string& name, const std::string& value) const {
    Table selection = *this;
    const auto key = static_cast<std::size_t>(position(name));
    std::erase_if(selection.rows_, [&](const Cells& row) { return row.at(key) != value; });
    if (selection.rows_.empty()) throw std::runtime_error("no row has " + name + " = " + value);
    return selection;
  }

 private:
  using Cells = std::vector<std::string>;

  static Cells cells_of(const std::string& line) {
    Cells cells;
    std::istringstream stream(line.substr(0, line.find('\r')));
    for (std::string text; std::getline(stream, text, ',');) cells.push_back(text);
    return cells;
  }

  [[nodiscard]] Index position(const std::string& name) const {
    const auto found = std::find(header_.begin(), header_.end(), name);
    if (found == header_.end()) throw std::runtime_error("no column is named " + name);
    return found - header_.begin();
  }

  [[nodiscard]] const std::string& cell(Index row, Index column) const {
    return rows_.at(static_cast<std::size_t>(row)).at(static_cast<std::size_t>(column));
  }

  Cells header_;
  std::vector<Cells> rows_;
};

inline Table reference_table(const std::string& name) { return Table(FOLDWISE_REFERENCE_DATA "/" + name); }
inline Table fixture_table(const std::string& name) { return Table(FOLDWISE_TEST_FIXTURES "/" + name); }

}  // namespace support
