#pragma once

#include <foldwise/io/table.hpp>
#include <iosfwd>
#include <istream>

namespace foldwise {

/// Reads a whole CSV file. The delimiter, the decimal mark, a title and the header are detected; where they are
/// ambiguous, the error names the option to set.
[[nodiscard]] Table read_csv(const std::string& path, const CsvOptions& options = {});
[[nodiscard]] Table read_csv(std::istream& stream, const CsvOptions& options = {});

/// Reads a CSV file in chunks, in memory that does not grow with the file. The layout is detected once, from the start
/// of the file, so the rows, their values and their line numbers are those of `read_csv` for any size of chunk.
class CsvReader {
 public:
  explicit CsvReader(const std::string& path, const CsvOptions& options = {});
  /// The stream must outlive the reader.
  explicit CsvReader(std::istream& stream, const CsvOptions& options = {});
  CsvReader(CsvReader&&) = default;
  CsvReader& operator=(CsvReader&&) = default;

  [[nodiscard]] std::vector<std::string> names() const;

  /// The next `max_rows` rows, or as many as are left; nothing after the last. A chunk may outlive the reader.
  [[nodiscard]] std::optional<Table> next(Index max_rows);

 private:
  std::shared_ptr<detail::csv::Reader> reader_;
};

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/csv/reader.ipp>
#endif
