#pragma once

#include <foldwise/detail/csv/input.hpp>
#include <foldwise/detail/csv/numbers.hpp>

// Detects the delimiter from the first records of a file.
namespace foldwise::detail::csv {

using RecordSpan = std::span<const Record>;

inline RecordSpan sample_of(const Block& block) {
  return block.records().first(std::min<std::size_t>(block.records().size(), 1000));
}

inline Index count_cells(const Record& record, bool (*test)(std::string_view)) {
  Index count = 0;
  for (Index j = 0; j < record.cells; ++j) count += test(record.content(j)) ? 1 : 0;
  return count;
}

inline constexpr std::string_view usual_delimiters = ",;\t";

/// Scores how well a delimiter splits the sample. The score is the longest run of records of one width, plus the number
/// of records in which other delimiters occur only inside quotes or numbers. Records of one cell do not count.
inline Index delimiter_score(RecordSpan sample, std::string_view others = usual_delimiters) {
  Index longest = 0;
  Index run = 0;
  Index explained = 0;
  int width = 0;
  for (const Record& record : sample) {
    const int cells = record.fault == Record::Fault::none ? record.cells : 1;
    run = std::exchange(width, cells) == cells ? run + 1 : 1;
    if (cells == 1) continue;
    longest = std::max(longest, run);
    Index j = 0;
    while (j < cells &&
           (record.is_quoted(j) || looks_numeric(record.content(j)) || record.content(j).find_first_of(others) == npos))
      ++j;
    explained += j == cells ? 1 : 0;
  }
  return longest + explained;
}

/// Whether a cell is several numbers that blanks set apart, and little else.
inline bool hides_numbers(std::string_view cell) {
  Index numbers = 0;
  Index words = 0;
  for (std::string_view rest = cell; !rest.empty();) ++(looks_numeric(take_word(rest)) ? numbers : words);
  return numbers >= 2 && numbers > 2 * words && !looks_numeric(cell);
}

/// Pipes and blanks are common inside text, so they must split the sample better than `usual` does. Blanks also need
/// numbers to split, and win a tie if `usual` leaves several in one cell.
inline bool beats_usual(const Input& input, char challenger, char usual) {
  const Block own = input.peek(challenger);
  const Block other = input.peek(usual);
  const RecordSpan sample = sample_of(own);
  if (sample.empty() || other.records().empty()) return false;
  const Index numbers = count_cells(at(sample, std::ssize(sample) / 2), looks_numeric);
  if (numbers < 2 && (sample.front().cells < 2 || (numbers == 0 && challenger == CsvOptions::blanks))) return false;
  const Index lead =
      delimiter_score(sample) - delimiter_score(sample_of(other), challenger == '|' ? ",;\t|" : usual_delimiters);
  const Record& middle = at(sample_of(other), std::ssize(sample_of(other)) / 2);
  return lead > 0 || (lead == 0 && challenger == CsvOptions::blanks && count_cells(middle, hides_numbers) > 0);
}

inline char detect_delimiter(const Input& input, char thousands) {
  char best = ',';
  char tied = 0;
  Index best_score = 0;
  for (const char delimiter : usual_delimiters) {
    const Index score = delimiter_score(sample_of(input.peek(delimiter)));
    if (score == best_score && score > 0) tied = delimiter;
    if (score <= best_score) continue;
    best = delimiter;
    best_score = score;
    tied = 0;
  }
  if (beats_usual(input, '|', best)) return '|';
  if (thousands != ' ' && beats_usual(input, CsvOptions::blanks, best)) return CsvOptions::blanks;
  const auto plural = [](char c) { return c == ',' ? "commas" : c == ';' ? "semicolons" : "tabs"; };
  if (tied != 0) {
    reject(input.place(), "the delimiter is ambiguous: ", plural(best), " and ", plural(tied),
           " fit equally well; set CsvOptions::delimiter");
  }
  return best;
}

}  // namespace foldwise::detail::csv
