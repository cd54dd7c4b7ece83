#pragma once

#include <foldwise/detail/csv/decimal_marks.hpp>
#include <foldwise/io/table.hpp>

namespace foldwise {

/// Reads a whole CSV file. The delimiter, the decimal mark, a title and the header are detected; where they are
/// ambiguous, the error names the option to set.
[[nodiscard]] inline Table read_csv(const std::string& path, const CsvOptions& options = {});
[[nodiscard]] inline Table read_csv(std::istream& stream, const CsvOptions& options = {});

/// Reads a CSV file in chunks, in memory that does not grow with the file. The layout is detected once, from the start
/// of the file, so the rows, their values and their line numbers are those of `read_csv` for any size of chunk.
class CsvReader {
 public:
  explicit CsvReader(const std::string& path, const CsvOptions& options = {})
      : CsvReader(detail::csv::Input{"CsvReader", path}, options) {}

  /// The stream must outlive the reader.
  explicit CsvReader(std::istream& stream, const CsvOptions& options = {})
      : CsvReader(detail::csv::Input{"CsvReader", stream}, options) {}

  [[nodiscard]] std::vector<std::string> names() const { return heading_->names; }

  /// The next `max_rows` rows, or as many as are left; nothing after the last. A chunk may outlive the reader.
  [[nodiscard]] std::optional<Table> next(Index max_rows) {
    if (max_rows < 1) detail::reject("CsvReader::next", "max_rows is ", max_rows, "; it must be at least 1");
    Table chunk = read(max_rows);
    if (chunk.rows() == 0) return std::nullopt;
    return chunk;
  }

 private:
  friend Table read_csv(const std::string& path, const CsvOptions& options);
  friend Table read_csv(std::istream& stream, const CsvOptions& options);

  using Record = detail::csv::Record;

  CsvReader(detail::csv::Input input, const CsvOptions& options) : input_(std::move(input)) {
    using namespace detail::csv;
    check_options(input_.place(), options);
    input_.start(options.skip_lines);
    input_.look_ahead(options.delimiter != 0 ? options.delimiter : ',');
    delimiter_ = options.delimiter != 0 ? options.delimiter : detect_delimiter(input_);
    block_ = input_.next(delimiter_);
    if (!block_)
      detail::reject(input_.place(), options.skip_lines > 0 ? "after skip_lines, " : "", "the file is empty");

    Heading heading;
    heading.path = input_.path();
    heading.notation = {
        .decimal = options.decimal, .thousands = options.thousands, .is_decimal_given = options.decimal != 0};
    heading.markers = {options.missing, heading.notation};
    const Sample sample = sample_of(block_->records);
    for (const Record& record : sample) check_size(record);
    const HeaderSearch search(sample, heading.notation, heading.markers);
    next_ = options.header.has_value() ? 0 : search.first_record();
    const Record& first = detail::at(sample, next_);
    check_quotes(first);
    const bool header = options.header.has_value() ? *options.header : search.is_header(input_.place(), next_);
    if (header) heading.line = first.line;
    heading.rival_line = search.rival_line(next_);
    heading.body_line = header ? first.next_line() : options.skip_lines + 1;
    next_ += header ? 1 : 0;

    const Sample rows = sample.subspan(detail::to_size(next_));
    first_line_ = first.line;
    first_width_ = first.cells;
    usual_width_ = usual_width(rows, true);
    name_columns(heading, first, rows);
    heading.decimals = detect_decimals(rows, std::ssize(heading.names), delimiter_, heading.notation, heading.markers);
    heading_ = std::make_shared<const Heading>(std::move(heading));
  }

  /// Columns at the end that have neither a name nor a value come from trailing delimiters, and are left out.
  static void name_columns(detail::csv::Heading& heading, const Record& first, detail::csv::Sample rows) {
    Index columns = std::max<Index>(1, first.extent());
    for (const Record& row : rows) {
      if (row.cells == first.cells) columns = std::max(columns, row.extent());
    }
    std::vector<std::string> lower;
    for (Index j = 0; j < columns; ++j) {
      const bool named = heading.line > 0 && !first.bare(j).empty();
      heading.names.push_back(named ? first.name(j) : detail::join({"column", j + 1}));
      lower.push_back(detail::csv::lower_case(heading.names.back()));
    }
    heading.lower_names = detail::csv::Lookup(lower);
  }

  Table read(Index max_rows = std::numeric_limits<Index>::max()) {
    Table table;
    table.heading_ = heading_;
    while (block_ && table.rows() < max_rows) {
      if (next_ == std::ssize(block_->records.all())) {
        block_ = input_.next(delimiter_);
        next_ = 0;
        continue;
      }
      const Record& row = detail::at(block_->records.all(), next_);
      check_size(row);
      check_quotes(row);
      check_width(row);
      if (table.blocks_.empty() || table.blocks_.back() != block_) table.blocks_.push_back(block_);
      table.rows_.push_back(&row);
      ++next_;
    }
    return table;
  }

  void check_size(const Record& record) const {
    input_.check_length(record.whole().size(), record.line);
    if (record.cells > CsvOptions::most_columns) {
      detail::reject(input_.place(), "line ", record.line, " has ", record.cells, " columns, past the limit of ",
                     CsvOptions::most_columns);
    }
  }

  void check_quotes(const Record& record) const {
    if (record.fault == Record::Fault::unclosed_quote) reject_record(record, "opens a quote that is never closed");
    if (record.fault == Record::Fault::text_after_quote)
      reject_record(record, "has text after a closing quote; inside quotes, write a quote twice");
  }

  /// A row with a width of its own is refused even if the surplus is empty, because its cells may have shifted.
  void check_width(const Record& row) const {
    const Index columns = std::ssize(heading_->names);
    if (row.cells == columns) return;
    if (row.cells > columns && row.extent() <= columns && (row.cells == first_width_ || row.cells == usual_width_))
      return;
    reject_record(row, detail::join({"has ", row.cells, row.cells == 1 ? " cell" : " cells", " but line ", first_line_,
                                     " has ", columns, "; correct it, or set CsvOptions::delimiter or ::skip_lines"}));
  }

  [[noreturn]] void reject_record(const Record& record, std::string_view complaint) const {
    detail::reject(input_.place(), "line ", record.line, ", ", detail::csv::excerpt(record.whole()), ", ", complaint);
  }

  detail::csv::Input input_;
  char delimiter_ = ',';
  std::shared_ptr<const detail::csv::Heading> heading_;
  Index first_line_ = 0;
  Index first_width_ = 0;
  Index usual_width_ = 0;
  std::shared_ptr<const detail::csv::Block> block_;
  Index next_ = 0;  // the first record of the block that is not yet delivered
};

inline Table read_csv(const std::string& path, const CsvOptions& options) {
  return CsvReader(detail::csv::Input{"read_csv", path}, options).read();
}

inline Table read_csv(std::istream& stream, const CsvOptions& options) {
  return CsvReader(detail::csv::Input{"read_csv", stream}, options).read();
}

}  // namespace foldwise
