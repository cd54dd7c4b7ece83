#include <foldwise/detail/csv/columns.hpp>
#include <foldwise/detail/csv/layout.hpp>
#include <foldwise/detail/csv/other_formats.hpp>
#include <foldwise/detail/csv/totals.hpp>
#include <foldwise/io/csv.hpp>

namespace foldwise {
namespace detail::csv {

/// Detects the layout of a file from its first block, and then hands out its rows.
class Reader {
 public:
  Reader(Input input, const CsvOptions& options)
      : input_(std::move(input)), first_wanted_(options.first_line), last_wanted_(options.last_line) {
    check_options(input_.place(), options);
    input_.start(options.skip_lines);
    input_.look_ahead(options.delimiter != 0 ? options.delimiter : ',');
    if (options.delimiter == 0) check_format(input_);
    delimiter_ = options.delimiter != 0 ? options.delimiter : detect_delimiter(input_, options.thousands);
    block_ = input_.next(delimiter_);
    if (!block_) reject(input_.place(), options.skip_lines > 0 ? "after skip_lines, " : "", "the file is empty");

    FileLayout layout;
    layout.path = input_.path();
    layout.notation = {
        .decimal = options.decimal, .thousands = options.thousands, .is_decimal_given = options.decimal != 0};
    layout.markers = {options.missing, layout.notation};
    RecordSpan sample = sample_of(*block_);
    while (sample.size() > 1 && is_past_end(sample.back())) sample = sample.first(sample.size() - 1);
    for (const Record& record : sample) check_size(record);
    const HeaderSearch search(sample, layout.notation, layout.markers);
    next_ = options.header.has_value() ? 0 : search.first_record();
    const Record& first = at(sample, next_);
    check_quotes(first);
    const bool header = options.header.has_value() ? *options.header : search.is_header(input_.place(), next_);
    if (header) layout.line = first.line;
    layout.other_header_line = search.other_header_line(next_);
    layout.body_line = header ? first.next_line() : options.skip_lines + 1;
    layout.body_line = std::max(layout.body_line, first_wanted_);
    next_ += header ? 1 : 0;
    while (next_ < std::ssize(sample) && at(sample, next_).line < first_wanted_) ++next_;

    const RecordSpan rows = sample.subspan(to_size(next_));
    first_line_ = first.line;
    const Index unnamed = header && has_row_names(first, rows, delimiter_) ? 1 : 0;
    first_width_ = first.cells + unnamed;
    usual_width_ = usual_width(rows, true);
    name_columns(layout, first, rows, unnamed);
    layout.units = detect_units(rows, std::ssize(layout.names), layout.markers);
    layout.decimals = detect_decimals(rows, std::ssize(layout.names), delimiter_, layout.notation, layout.markers);
    layout_ = std::make_shared<FileLayout>(std::move(layout));
  }

  static constexpr Index whole_table = std::numeric_limits<Index>::max();

  /// Only the `whole_table` shows whether a row holds totals.
  Table read(Index max_rows) {
    TableData data = read_rows(max_rows);
    if (max_rows == whole_table) check_for_totals(data, first_wanted_ > 0, last_wanted_ > 0);
    return Table(std::move(data));
  }

 private:
  [[nodiscard]] bool is_past_end(const Record& record) const { return last_wanted_ > 0 && record.line > last_wanted_; }

  TableData read_rows(Index max_rows) {
    TableData data{layout_};
    while (block_ && std::ssize(data.rows) < max_rows) {
      if (next_ == std::ssize(block_->records())) {
        block_ = input_.next(delimiter_);
        next_ = 0;
        continue;
      }
      const Record& row = at(block_->records(), next_);
      if (is_past_end(row)) break;
      if (row.line < first_wanted_) {
        ++next_;
        continue;
      }
      check_size(row);
      check_quotes(row);
      // The advice to end the table above a footer must not take in the totals there.
      if (max_rows == whole_table && row.cells < std::ssize(layout_->names))
        check_for_totals(data, true, last_wanted_ > 0);
      check_width(row);
      if (data.blocks.empty() || data.blocks.back() != block_) data.blocks.push_back(block_);
      data.rows.push_back(&row);
      ++next_;
    }
    return data;
  }

  /// Columns at the end that have neither a name nor a value come from trailing delimiters, and are left out. The
  /// first record has no cell for the first `unnamed` columns.
  static void name_columns(FileLayout& layout, const Record& first, RecordSpan rows, Index unnamed) {
    Index columns = std::max<Index>(1, first.filled_width() + unnamed);
    for (const Record& row : rows) {
      if (row.cells == first.cells + unnamed) columns = std::max(columns, row.filled_width());
    }
    for (Index j = 0; j < columns; ++j) {
      const bool named = layout.line > 0 && j >= unnamed && !first.content(j - unnamed).empty();
      layout.names.push_back(named ? first.name(j - unnamed) : join({"column", j + 1}));
      layout.lower_names.emplace(lower_case(layout.names.back()), j);
    }
    // NumPy writes its header as a comment, whereas "# of rooms" is a name. The column answers to both forms.
    std::string& name = layout.names.front();
    if (name.starts_with("# ") && name.find(' ', 2) == npos)
      layout.lower_names.emplace(lower_case(name.erase(0, 2)), 0);
  }

  void check_size(const Record& record) const {
    input_.check_length(record.whole().size(), record.line);
    if (record.cells > CsvOptions::most_columns) {
      reject(input_.place(), "line ", record.line, " has ", record.cells, " columns, past the limit of ",
             CsvOptions::most_columns);
    }
  }

  void check_quotes(const Record& record) const {
    if (record.fault == Record::Fault::unclosed_quote) reject_record(record, "opens a quote that is never closed");
    if (record.fault == Record::Fault::text_after_quote)
      reject_record(record, "has text after a closing quote; inside quotes, write a quote twice");
  }

  /// Trailing empty cells are accepted only at the first or the usual width. At any other, the cells may have shifted.
  void check_width(const Record& row) const {
    const Index columns = std::ssize(layout_->names);
    if (row.cells == columns) return;
    if (row.cells > columns && row.filled_width() <= columns &&
        (row.cells == first_width_ || row.cells == usual_width_))
      return;
    reject_record(row, join({"has ", row.cells, row.cells == 1 ? " cell" : " cells", " but line ", first_line_, " has ",
                             columns, "; correct it, or set CsvOptions::delimiter or ::skip_lines",
                             row.cells < columns ? join({"; for a footer, set ::last_line to ", row.line - 1}) : ""}));
  }

  [[noreturn]] void reject_record(const Record& record, std::string_view complaint) const {
    reject(input_.place(), "line ", record.line, ", ", excerpt(record.whole()), ", ", complaint);
  }

  Input input_;
  Index first_wanted_;  // These two are the options' first_line and last_line.
  Index last_wanted_;
  char delimiter_ = ',';
  std::shared_ptr<const FileLayout> layout_;
  Index first_line_ = 0;
  Index first_width_ = 0;
  Index usual_width_ = 0;
  std::shared_ptr<const Block> block_;
  Index next_ = 0;  // This is the first record of the block that has not been handed out.
};

}  // namespace detail::csv

FOLDWISE_ENTRY Table read_csv(const std::string& path, const CsvOptions& options) {
  return detail::csv::Reader({"read_csv", path}, options).read(detail::csv::Reader::whole_table);
}

FOLDWISE_ENTRY Table read_csv(std::istream& stream, const CsvOptions& options) {
  return detail::csv::Reader({"read_csv", stream}, options).read(detail::csv::Reader::whole_table);
}

FOLDWISE_ENTRY CsvReader::CsvReader(const std::string& path, const CsvOptions& options)
    : reader_(std::make_shared<detail::csv::Reader>(detail::csv::Input{"CsvReader", path}, options)) {}

FOLDWISE_ENTRY CsvReader::CsvReader(std::istream& stream, const CsvOptions& options)
    : reader_(std::make_shared<detail::csv::Reader>(detail::csv::Input{"CsvReader", stream}, options)) {}

FOLDWISE_ENTRY std::vector<std::string> CsvReader::names() const { return reader_->read(0).names(); }

FOLDWISE_ENTRY std::optional<Table> CsvReader::next(Index max_rows) {
  if (max_rows < 1) detail::reject("CsvReader::next", "max_rows is ", max_rows, "; it must be at least 1");
  Table chunk = reader_->read(std::min(max_rows, detail::csv::Reader::whole_table - 1));
  if (chunk.rows() == 0) return std::nullopt;
  return chunk;
}

}  // namespace foldwise
