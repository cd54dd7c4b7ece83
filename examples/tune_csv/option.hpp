// Reads and checks the value of one option.
#pragma once

#include <span>
#include <utility>

#include "text.hpp"

namespace tune_csv {

/// An option on the command line, which takes its value from `--name=value` or else from the next word.
class Option {
 public:
  /// Removes from `words` those that it uses.
  explicit Option(std::span<const std::string>& words) : words_(words), name_(next_word()) {
    if (const std::size_t equals = name_.find('='); equals != std::string::npos) {
      value_ = name_.substr(equals + 1);
      name_.resize(equals);
    }
  }

  [[nodiscard]] const std::string& name() const { return name_; }

  bool flag() {
    if (value_) fail(name_, " takes no value");
    return true;
  }

  std::string text() {
    if (!value_ && !words_.empty() && !words_.front().starts_with("--")) value_ = next_word();
    if (!value_ || value_->empty()) fail(name_, " needs a value");
    return *value_;
  }

  int integer(int least, int most = 1'000'000'000) {
    const std::optional<double> number = to_number(text());
    if (!number || *number != std::floor(*number) || *number < least || *number > most)
      reject(concat("a whole number from ", least, " to ", most));
    return static_cast<int>(*number);
  }

  double fraction() {
    const std::optional<double> number = to_number(text());
    if (!number || *number <= 0 || *number >= 1) reject("between 0 and 1");
    return *number;
  }

  char character() {
    if (text() == "tab" || text() == "\\t") return '\t';
    if (text().size() != 1) reject("one character");
    return text().front();
  }

  bool either(const char* yes, const char* no) {
    if (text() != yes && text() != no) reject(concat(yes, " or ", no));
    return text() == yes;
  }

 private:
  std::string next_word() { return std::exchange(words_, words_.subspan(1)).front(); }
  [[noreturn]] void reject(const std::string& rule) { fail(name_, " is \"", text(), "\"; it must be ", rule); }

  std::span<const std::string>& words_;
  std::string name_;
  std::optional<std::string> value_;
};

}  // namespace tune_csv
