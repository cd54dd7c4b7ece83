// The command line.
#pragma once

#include <cstdint>
#include <foldwise/foldwise.hpp>
#include <span>

#include "option.hpp"

namespace tune_csv {

namespace fw = foldwise;
using fw::Index;

inline constexpr const char* usage = R"(Usage: tune_csv FILE --target COLUMN [OPTION...]
       tune_csv FILE --model MODEL [--keep COLUMNS] [OPTION...]

The first form puts a test set aside and compares least squares, ridge and lasso
(logistic regression for classes) at several polynomial degrees, and an additive
model, by cross-validation. It prints the winner's test error and its terms.
The second form prints, as CSV, a saved model's prediction for each row of FILE.

Columns (COLUMNS is a list with commas; the option can also be repeated)
  --target COLUMN       what to predict
  --task TASK           classes or regression; by default, text or two distinct
                        numbers are classes
  --features COLUMNS    use exactly these; by default, all but identifiers,
                        dates, free text and constants
  --ignore COLUMNS      leave these out
  --categories COLUMNS  take these numbers as names, such as postal codes
  --weights COLUMN      how much each row counts, in fits and in errors

Test set and folds (by default at random, keeping the shares of classes)
  --time COLUMN         always test on later rows; numbers or dates
  --in-order            the same, for a file whose oldest row comes first
  --group COLUMN        keep rows with the same value together
  --folds N             default 5
  --test-fraction F     default 0.2
  --seed N              default 0

Models and output
  --degree N            the highest polynomial degree; default 3, and 1 also
                        leaves out the additive model
  --top N               print at most N terms; default 30
  --pictures FOLDER     draw the winner's curves there, as SVG
  --save MODEL          write the winner as JSON

Predicting
  --model MODEL         a file written by --save
  --keep COLUMNS        copy these to the output, such as an identifier

Reading FILE (needed only where it is ambiguous)
  --encoding NAME       if it is not UTF-8: windows-1252 or utf-16, for example
  --delimiter C         a character, tab, or blanks for runs of spaces and tabs
  --decimal C           . or ,
  --thousands C         . or , or ' or a space
  --header yes|no       whether the first row names the columns
  --skip-lines N        lines to pass over at the top
  --first-line N        the line that the data start on, below a row of units
  --last-line N         the line that they end on, above a footer or totals
  --missing TEXT        a further mark of a missing cell, such as -999;
                        it is saved with the model
)";

struct Arguments {
  bool help = false;
  std::string file;
  std::string encoding;
  fw::CsvOptions csv;
  /// Marks of a missing cell, besides those in `csv`.
  Strings missing;

  std::string target;
  std::optional<bool> classes;
  Strings features;
  Strings ignore;
  Strings categories;
  std::string weights;

  std::string time;
  bool in_order = false;
  std::string group;
  int folds = 5;
  double test_fraction = 0.2;
  std::uint64_t seed = 0;

  int degree = 3;
  int top = 30;
  std::string pictures;
  std::string save;

  std::string model;
  Strings keep;
};

// Each of these returns whether it knows the option.
// clang-format off
inline bool read_file_option(Option& option, Arguments& arguments) {
  fw::CsvOptions& csv = arguments.csv;
  const std::string& name = option.name();
  if (name == "--delimiter") csv.delimiter = option.text() == "blanks" ? fw::CsvOptions::blanks : option.character();
  else if (name == "--encoding") arguments.encoding = option.text();
  else if (name == "--decimal") csv.decimal = option.character();
  else if (name == "--thousands") csv.thousands = option.character();
  else if (name == "--header") csv.header = option.either("yes", "no");
  else if (name == "--skip-lines") csv.skip_lines = option.integer(0);
  else if (name == "--first-line") csv.first_line = option.integer(1);
  else if (name == "--last-line") csv.last_line = option.integer(1);
  else if (name == "--missing") arguments.missing.push_back(option.text());
  else return false;
  return true;
}

inline bool read_tuning_option(Option& option, Arguments& arguments) {
  const std::string& name = option.name();
  if (name == "--target") arguments.target = option.text();
  else if (name == "--task") arguments.classes = option.either("classes", "regression");
  else if (name == "--features") arguments.features.push_back(option.text());
  else if (name == "--ignore") arguments.ignore.push_back(option.text());
  else if (name == "--categories") arguments.categories.push_back(option.text());
  else if (name == "--weights") arguments.weights = option.text();
  else if (name == "--time") arguments.time = option.text();
  else if (name == "--in-order") arguments.in_order = option.flag();
  else if (name == "--group") arguments.group = option.text();
  else if (name == "--folds") arguments.folds = option.integer(2, 100);
  else if (name == "--test-fraction") arguments.test_fraction = option.fraction();
  else if (name == "--seed") arguments.seed = static_cast<std::uint64_t>(option.integer(0));
  else if (name == "--degree") arguments.degree = option.integer(1, 20);
  else if (name == "--top") arguments.top = option.integer(0);
  else if (name == "--pictures") arguments.pictures = option.text();
  else if (name == "--save") arguments.save = option.text();
  else return false;
  return true;
}

inline bool read_predicting_option(Option& option, Arguments& arguments) {
  if (option.name() == "--model") arguments.model = option.text();
  else if (option.name() == "--keep") arguments.keep.push_back(option.text());
  else return false;
  return true;
}
// clang-format on

inline Arguments parse_arguments(std::span<const std::string> words) {
  Arguments arguments;
  arguments.help = std::ranges::any_of(words, [](const std::string& word) { return word == "--help" || word == "-h"; });
  if (arguments.help) return arguments;

  std::string tuning_option;
  while (!words.empty()) {
    if (words.front().starts_with('-')) {
      Option option(words);
      if (read_tuning_option(option, arguments)) {
        tuning_option = option.name();
      } else if (!read_predicting_option(option, arguments) && !read_file_option(option, arguments)) {
        fail("there is no option ", option.name(), "; see --help");
      }
    } else {
      if (!arguments.file.empty()) fail("give one file, not \"", arguments.file, "\" and \"", words.front(), '"');
      arguments.file = words.front();
      words = words.subspan(1);
    }
  }

  if (arguments.file.empty()) fail("give a CSV file and --target COLUMN; see --help");
  if (!arguments.model.empty() && !tuning_option.empty())
    fail(tuning_option, " is for tuning, but --model predicts from a saved model; --save writes one");
  if (arguments.model.empty() && !arguments.keep.empty()) fail("--keep is for predicting, and needs --model");
  if (std::ranges::count(std::array{!arguments.time.empty(), arguments.in_order, !arguments.group.empty()}, true) > 1)
    fail("give only one of --time, --in-order and --group");
  return arguments;
}

}  // namespace tune_csv
