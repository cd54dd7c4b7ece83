#pragma once

#include <foldwise/detail/csv/records.hpp>
#include <foldwise/detail/files/file.hpp>
#include <foldwise/io/csv_options.hpp>
#include <istream>

namespace foldwise::detail::csv {

/// Reads a file or a stream as blocks of UTF-8 text. Where a block ends depends only on the bytes of the input.
class Input {
 public:
  /// No text has this delimiter, so each record is one line.
  static constexpr char whole_lines = 0;

  Input(std::string_view caller, const std::string& path) : path_(path), place_(join({caller, ": ", path})) {
    file_.reset(std::fopen(path.c_str(), "rb"));
    if (!file_) reject_unreadable();
  }

  Input(std::string_view caller, std::istream& stream) : place_(caller), stream_(&stream) {
    if (!stream) reject(place_, "the stream cannot be read; it is not open, or has failed");
  }

  /// The path is empty for a stream.
  [[nodiscard]] const std::string& path() const { return path_; }
  /// Error messages start with this text, which names the caller and the path.
  [[nodiscard]] const std::string& place() const { return place_; }

  /// Passes over a byte order mark and `lines` lines.
  void start(Index lines) {
    read_more();
    if (text_.starts_with("\xFF\xFE") || text_.starts_with("\xFE\xFF"))
      reject(place_, "the text is UTF-16 or UTF-32; save it as UTF-8");
    if (text_.starts_with("PK\x03\x04") || text_.starts_with("\x1F\x8B"))
      reject(place_, "this is a workbook or a compressed file; export or unpack it as UTF-8 CSV");
    std::size_t i = text_.starts_with("\xEF\xBB\xBF") ? 3 : 0;
    for (; line_ <= lines && (i < text_.size() || !ended_); ++line_) {
      const auto line_end = [&] { return text_.find_first_of("\r\n", i); };
      while (!ended_ && line_end() >= text_.size() - 1) {
        text_.erase(0, std::exchange(i, 0));
        check_length(text_.size() - (text_.ends_with('\r') ? 1 : 0), line_);
        read_more();
      }
      i = std::min(line_end(), text_.size());
      i = std::min(i + (text_.compare(i, 2, "\r\n") == 0 ? 2 : 1), text_.size());
    }
    text_.erase(0, i);
  }

  /// Reads on until the buffer holds a few records, unless they are very long.
  void look_ahead(char delimiter) {
    check_encoding();
    while (!ended_ && std::ssize(text_) < 2 * CsvOptions::longest_line && peek(delimiter).records().size() < 8) {
      read_more();
      check_encoding();
    }
  }

  /// Splits the buffer into records without consuming it.
  [[nodiscard]] Block peek(char delimiter) const { return {text_, delimiter, line_, ended_}; }

  /// Returns the next block that has records, or null at the end.
  std::shared_ptr<const Block> next(char delimiter) {
    while (!ended_ || !text_.empty()) {
      if (std::exchange(needs_more_, true)) read_more();
      check_encoding();
      auto block = std::make_shared<Block>(std::move(text_), delimiter, line_, ended_);
      text_ = block->rest();
      line_ = block->next_line();
      if (!block->records().empty()) return block;
      check_length(text_.size() - (text_.ends_with('\r') ? 1 : 0), line_);
    }
    return nullptr;
  }

  void check_length(std::size_t bytes, Index line) const {
    if (bytes > to_size(CsvOptions::longest_line)) {
      reject(place_, "line ", line, " is longer than the limit of ", CsvOptions::longest_line,
             " bytes, or opens a quote that is not closed");
    }
  }

 private:
  /// At least doubles the text, so that a long line is scanned only a few times.
  void read_more() {
    const std::size_t wanted = std::max<std::size_t>(text_.size(), 1U << 18U);
    constexpr std::size_t probe = 1024;  // A first small read spares a tiny file the large buffer.
    append(probe);
    append(wanted - probe);
  }

  void append(std::size_t wanted) {
    if (ended_) return;
    const std::size_t size = text_.size();
    text_.resize(size + wanted);
    // Going through the buffer keeps a stream that is set to throw on failbit from throwing at its end.
    const std::size_t got = file_ ? std::fread(&text_[size], 1, wanted, file_.get())
                                  : to_size(stream_->rdbuf()->sgetn(&text_[size], static_cast<Index>(wanted)));
    text_.resize(size + got);
    if (file_ && std::ferror(file_.get()) != 0) reject_unreadable();
    ended_ = got < wanted;
    if (ended_) text_.shrink_to_fit();
  }

  void check_encoding() const {
    const std::size_t i = find_bad_byte(text_);
    if (i == npos) return;
    // The rest of a character may follow. Its record is not whole, so it will be checked again.
    if (!ended_ && i + 4 > text_.size() && text_.find_first_of("\r\n", i) == npos) return;
    const Index line = line_ + count_line_ends({text_.data(), i});
    if (text_[i] == 0)
      reject(place_, "line ", line, " has a NUL byte, as UTF-16 and binary files do; save it as UTF-8");
    constexpr std::string_view hex = "0123456789ABCDEF";
    reject(place_, "line ", line, " is not UTF-8 (byte 0x", hex.substr(byte_of(text_[i]) / 16, 1),
           hex.substr(byte_of(text_[i]) % 16, 1), "); save it as UTF-8");
  }

  [[noreturn]] void reject_unreadable() const { reject(place_, "cannot read the file: ", last_error().message()); }

  std::string path_;
  std::string place_;
  OpenFile file_;
  std::istream* stream_ = nullptr;
  std::string text_;         // This has been read, but is in no block yet.
  Index line_ = 1;           // `text_` starts on this line.
  bool needs_more_ = false;  // `text_` is known to hold no whole record.
  bool ended_ = false;
};

inline void check_options(std::string_view caller, const CsvOptions& options) {
  const auto check = [&](const char* name, const char& value, std::string_view allowed, const char* rule) {
    if (value != 0 && allowed.find(value) == std::string_view::npos)
      reject(caller, name, " is '", std::string_view(&value, 1), "'; it must be ", rule);
  };
  check("delimiter", options.delimiter, "\v\t !#$%&'()*+,-./:;<=>?@[\\]^_`{|}~",
        "a tab, a space or punctuation other than the double quote");
  check("decimal", options.decimal, ".,", "a point or a comma");
  check("thousands", options.thousands, ".,' ", "a point, a comma, an apostrophe or a space");
  if (options.decimal != 0 && options.decimal == options.thousands)
    reject(caller, "decimal and thousands are both '", std::string_view(&options.decimal, 1), "'; they must differ");
  if (options.skip_lines < 0) reject(caller, "skip_lines is ", options.skip_lines, "; it must not be negative");
  if (options.first_line < 0 || options.last_line < 0 ||
      (options.last_line > 0 && options.last_line < options.first_line))
    reject(caller, "first_line and last_line are ", options.first_line, " and ", options.last_line,
           "; they must not be negative, or descend");
}

}  // namespace foldwise::detail::csv
