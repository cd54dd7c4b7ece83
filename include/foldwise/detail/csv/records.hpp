#pragma once

#include <array>
#include <foldwise/detail/base/numbers.hpp>
#include <foldwise/detail/csv/text.hpp>
#include <foldwise/io/csv_options.hpp>

namespace foldwise::detail::csv {

/// A row of the file, which may span lines. It borrows its text and its `starts`.
struct Record {
  enum class Fault { none, unclosed_quote, text_after_quote };

  const char* text = nullptr;
  /// Where each cell starts in `text`, and where one more would.
  const std::uint32_t* starts = nullptr;
  Index line = 0;
  int cells = 0;
  Fault fault = Fault::none;

  [[nodiscard]] std::string_view whole() const { return {text + starts[0], starts[cells] - starts[0] - 1}; }
  [[nodiscard]] std::string_view raw(Index j) const { return {text + starts[j], starts[j + 1] - starts[j] - 1}; }
  [[nodiscard]] bool is_quoted(Index j) const { return trim(raw(j)).starts_with('"'); }

  [[nodiscard]] Index next_line() const { return line + 1 + count_line_ends(whole()); }

  /// A cell without quotes or spaces around it. Quotes inside are still doubled.
  [[nodiscard]] std::string_view content(Index j) const {
    const std::string_view cell = trim(raw(j));
    return cell.size() > 1 && cell.front() == '"' ? trim(cell.substr(1, cell.size() - 2)) : cell;
  }

  /// A cell's text, with the spaces that are inside its quotes.
  [[nodiscard]] std::string unescaped(Index j) const {
    const std::string_view cell = trim(raw(j));
    if (!cell.starts_with('"')) return std::string(cell);
    std::string plain;
    for (std::size_t i = 1; i + 1 < cell.size(); i += cell[i] == '"' ? 2U : 1U) plain += cell[i];
    return plain;
  }

  /// A cell as the name of a column or a level.
  [[nodiscard]] std::string name(Index j) const { return std::string(trim(unescaped(j))); }

  /// The number of cells up to the last that is not empty.
  [[nodiscard]] Index filled_width() const {
    Index count = cells;
    while (count > 0 && content(count - 1).empty()) --count;
    return count;
  }
};

/// The first delimiter or line end from position `i`, or the size of the text.
inline std::size_t find_cell_end(std::string_view text, std::size_t i, char delimiter) {
  if constexpr (std::endian::native == std::endian::little) {
    for (; i + 8 <= text.size(); i += 8) {
      const std::uint64_t word = word_at(text.data() + i);
      const std::uint64_t found = find_byte(word, delimiter) | find_byte(word, '\n') | find_byte(word, '\r');
      if (found == 0) continue;
      i += to_size(std::countr_zero(found) / 8);
      break;
    }
  }
  while (i < text.size() && text[i] != delimiter && text[i] != '\n' && text[i] != '\r') ++i;
  return i;
}

/// Makes each run of blanks between two cells into spaces and a last tab, and all other blanks outside quotes into
/// spaces. The run after a line's opening # parts no cells. Doing this twice changes nothing.
inline void separate_by_tabs(std::string& text) {
  enum class State { line_start, after_hash, in_cell, in_quotes, after_quote, between_cells };
  State state = State::line_start;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (state == State::in_quotes) {
      if (c == '"') state = State::after_quote;
    } else if (c == '\n' || c == '\r') {
      state = State::line_start;
    } else if (c == ' ' || c == '\t') {
      text[i] = ' ';
      if (state == State::in_cell || state == State::after_quote) state = State::between_cells;
    } else if (c == '#' && state == State::line_start) {
      state = State::after_hash;
    } else {
      if (state == State::between_cells) text[i - 1] = '\t';
      state = c == '"' && state != State::in_cell && state != State::after_hash ? State::in_quotes : State::in_cell;
    }
  }
}

/// A piece of a file, and the complete records at its start, without the blank ones. The records point into the block.
class Block {
 public:
  /// The text starts on `line`. Unless it is `final`, more may follow it.
  Block(std::string text, char delimiter, Index line, bool final) : text_(std::move(text)), next_line_(line) {
    if (delimiter == CsvOptions::blanks) {
      separate_by_tabs(text_);
      delimiter = '\t';
    }
    starts_.reserve(text_.size() / 4);
    while (consumed_ < text_.size() && read_record(text_, delimiter, final)) {
    }
    const std::uint32_t* starts = starts_.data();
    for (Record& record : records_) record.starts = std::exchange(starts, starts + record.cells + 1);
  }

  Block(const Block&) = delete;

  [[nodiscard]] std::span<const Record> records() const { return records_; }
  /// The text after the last complete record.
  [[nodiscard]] std::string rest() const { return text_.substr(consumed_); }
  [[nodiscard]] Index next_line() const { return next_line_; }

 private:
  /// Reads one record. Returns false if it reaches the end of the text and may continue beyond it.
  bool read_record(std::string_view text, char delimiter, bool final) {
    Record record{.text = &text.front(), .line = next_line_};
    const std::size_t first = starts_.size();
    Index lines = 1;
    std::size_t i = consumed_;
    starts_.push_back(static_cast<std::uint32_t>(i));
    for (i = pass_plain_cells(text, i, delimiter);; ++i) {
      const std::size_t start = i;
      i = find_cell_end(text, i, delimiter);
      // A quote opens a cell only at its start, so 5" is plain text.
      if (i > start && (byte_of(text[start]) <= '"' || text[start] == no_break_space[0])) {
        if (const std::string_view cell = trim(text.substr(start, i - start)); cell.starts_with('"')) {
          i = pass_quoted(text, to_size(cell.data() - text.data()), delimiter, record.fault);
          lines += count_line_ends(text.substr(start, i - start));
        }
      }
      starts_.push_back(static_cast<std::uint32_t>(i + 1));
      if (i == text.size() || text[i] != delimiter) break;
    }
    if (!final && (i == text.size() || text.substr(i) == "\r")) return false;

    record.starts = &starts_[first];
    record.cells = static_cast<int>(starts_.size() - first - 1);
    // A lone "" is how a file of one column writes an empty cell.
    if (record.filled_width() > 0 || record.fault != Record::Fault::none ||
        (record.cells == 1 && record.is_quoted(0))) {
      records_.push_back(record);
    } else {
      starts_.resize(first);
    }
    consumed_ = std::min(text.size(), i + (text.substr(i).starts_with("\r\n") ? 2 : 1));
    next_line_ += lines;
    return true;
  }

  /// Stores the starts of the cells from `i` on that end before any quote or line end, and returns the start of the
  /// next cell. No branch depends on where a delimiter is, because that could not be predicted.
  std::size_t pass_plain_cells(std::string_view text, std::size_t i, char delimiter) {
    std::array<std::uint32_t, 256> found;
    for (bool plain = true; plain;) {
      std::size_t count = 0;
      for (; count + 8 <= found.size(); i += 8) {
        const std::uint64_t word = i + 8 <= text.size() ? word_at(text.data() + i) : repeated('"');
        plain = (find_byte(word, '"') | find_byte(word, '\n') | find_byte(word, '\r')) == 0;
        if (!plain) break;
        FOLDWISE_UNROLL
        for (std::size_t k = i; k < i + 8; ++k) {
          found[count] = static_cast<std::uint32_t>(k + 1);
          count += static_cast<std::size_t>(text[k] == delimiter);
        }
      }
      starts_.insert(starts_.end(), found.data(), found.data() + count);
    }
    return starts_.back();
  }

  /// The end of the cell whose opening quote is at `i`.
  static std::size_t pass_quoted(std::string_view text, std::size_t i, char delimiter, Record::Fault& fault) {
    do {
      i = text.find('"', i + 1);
      if (i == npos) {
        fault = Record::Fault::unclosed_quote;
        return text.size();
      }
    } while (text.substr(++i).starts_with('"'));
    const std::size_t end = find_cell_end(text, i, delimiter);
    if (!trim(text.substr(i, end - i)).empty()) fault = Record::Fault::text_after_quote;
    return end;
  }

  std::string text_;
  std::vector<std::uint32_t> starts_;
  std::vector<Record> records_;
  std::size_t consumed_ = 0;
  Index next_line_ = 0;
};

}  // namespace foldwise::detail::csv
