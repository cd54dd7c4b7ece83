#include <foldwise/detail/files/export_checks.hpp>
#include <foldwise/detail/files/utf8.hpp>
#include <foldwise/io/csv_export.hpp>

namespace foldwise {
namespace detail {

/// Whether a spreadsheet would run the text as a formula, after stripping any `skipped` characters from its front.
inline bool starts_formula(std::string_view words, std::string_view skipped) {
  const std::size_t start = words.find_first_not_of(skipped);
  return start != std::string_view::npos && std::string_view("=+-@").find(words[start]) != std::string_view::npos;
}

/// Whether the text is a number such as -1 or -2.5e-07, as the labels of a numeric axis are.
inline bool is_negative_number(std::string_view words) {
  const auto skip = [&](std::string_view characters, std::size_t most) {
    const std::size_t count = std::min({words.find_first_not_of(characters), words.size(), most});
    words.remove_prefix(count);
    return count > 0;
  };
  const auto skip_digits = [&] { return skip("0123456789", std::string_view::npos); };
  if (!skip("-", 1) || !skip_digits() || (skip(".", 1) && !skip_digits())) return false;
  return words.empty() || (skip("e", 1) && skip("+-", 1) && skip_digits() && words.empty());
}

inline void add_fold_names(CsvWriter& csv, const char* prefix, const MatrixXd& scores) {
  for (Index fold = 0; fold < scores.cols(); ++fold) csv.text(join({prefix, "fold_", fold}));
}

inline void add_folds(CsvWriter& csv, const MatrixXd& scores, Index row) {
  for (Index fold = 0; fold < scores.cols(); ++fold) csv.number(scores(row, fold));
}

FOLDWISE_ENTRY std::string csv_of(std::string_view /*caller*/, const SearchScores& search) {
  const MatrixXd& scores = search.scores();
  Index counted_folds = 0;
  for (Index fold = 0; fold < scores.cols(); ++fold) counted_folds += is_nan(scores(search.best_index(), fold)) ? 0 : 1;
  const VectorXd errors = counted_folds > 1 ? search.standard_errors() : filled(scores.rows(), not_a_number);
  const std::string metric = search.metric_name();

  CsvWriter csv;
  for (const std::string& name : search.parameter_names()) csv.text(name);
  for (const char* name : {"metric", "mean", "standard_error", "best", "failure"}) csv.text(name);
  add_fold_names(csv, "", scores);
  csv.end_row();
  for (Index c = 0; c < scores.rows(); ++c) {
    for (const std::string& label : search.parameter_labels(c)) csv.text(label);
    csv.text(metric);
    csv.number(search.mean_scores()[c]);
    csv.number(errors[c]);
    csv.number(c == search.best_index() ? 1 : 0);
    csv.text(search.failure(c));
    add_folds(csv, scores, c);
    csv.end_row();
  }
  return csv.take();
}

FOLDWISE_ENTRY std::string fold_scores_csv(const VectorXd& scores) {
  std::string csv = "fold,score\n";
  for (Index fold = 0; fold < scores.size(); ++fold)
    csv += join({fold, ",", is_nan(scores[fold]) ? "" : to_exact_text(scores[fold]), "\n"});
  return csv;
}

/// `extra` is the column in which the two kinds of curve differ.
inline std::string curve_csv(const Curve& curve, const char* extra_name, const VectorXd& extra) {
  CsvWriter csv;
  csv.text(curve.axis.empty() ? "value" : curve.axis);
  for (const char* name :
       {"metric", "training_mean", "training_deviation", "validation_mean", "validation_deviation", extra_name}) {
    csv.text(name);
  }
  add_fold_names(csv, "training_", curve.training.scores);
  add_fold_names(csv, "validation_", curve.validation.scores);
  csv.end_row();
  for (Index i = 0; i < curve.values.size(); ++i) {
    csv.number(curve.values[i]);
    csv.text(curve.metric);
    for (const CurveScores* part : {&curve.training, &curve.validation}) {
      csv.number(part->mean[i]);
      csv.number(part->deviation.size() > 0 ? part->deviation[i] : not_a_number);
    }
    csv.number(extra[i]);
    add_folds(csv, curve.training.scores, i);
    add_folds(csv, curve.validation.scores, i);
    csv.end_row();
  }
  return csv.take();
}

FOLDWISE_ENTRY std::string csv_of(std::string_view caller, const ValidationCurve& curve) {
  check_curve(caller, curve);
  VectorXd is_best = filled(curve.values.size(), 0);
  is_best[curve.best_index] = 1;
  return curve_csv(curve, "best", is_best);
}

FOLDWISE_ENTRY std::string csv_of(std::string_view caller, const LearningCurve& curve) {
  check_curve(caller, curve);
  return curve_csv(curve, "baseline", filled(curve.values.size(), curve.baseline));
}

FOLDWISE_ENTRY std::string csv_of(std::string_view caller, const RegularizationPath& path,
                                  const std::vector<std::string>& names) {
  const Index classes = columns_per_alpha(caller, path);
  const MatrixXd& coefficients = path.coefficients();
  CsvWriter csv;
  csv.text("alpha");
  if (classes > 1) csv.text("class_index");
  csv.text("intercept");
  for (const std::string& name : feature_names_of(caller, path, names)) csv.text(name);
  csv.end_row();
  for (Index k = 0; k < coefficients.cols(); ++k) {
    csv.number(path.alphas()[k / classes]);
    if (classes > 1) csv.number(to_double(k % classes));
    csv.number(path.intercepts()[k]);
    for (Index j = 0; j < coefficients.rows(); ++j) csv.number(coefficients(j, k));
    csv.end_row();
  }
  return csv.take();
}

}  // namespace detail

FOLDWISE_ENTRY void CsvWriter::text(std::string_view words) {
  const bool needs_guard = detail::starts_formula(words, " \"\t\r\n") && !detail::is_negative_number(words);
  const bool needs_quotes = needs_guard || words.find_first_of(",;\"\t\r\n") != std::string_view::npos ||
                            words.starts_with(' ') || words.ends_with(' ');
  std::string quoted = detail::join({needs_quotes ? "\"" : "", needs_guard ? "'" : ""});
  while (!words.empty()) {
    const detail::Character character = detail::take_printable(words);
    quoted += character.code == '"' ? "\"\"" : character.bytes;
    const bool may_end_cell = std::string_view(";\t\r\n").find(character.bytes) != std::string_view::npos;
    if (may_end_cell && detail::starts_formula(words, " \"")) quoted += '\'';
  }
  cell(needs_quotes ? quoted + '"' : quoted);
}

FOLDWISE_ENTRY void CsvWriter::end_row() {
  // A lone empty cell would be taken for a blank line.
  if (!starts_row_ && (csv_.empty() || csv_.back() == '\n')) csv_ += "\"\"";
  csv_ += '\n';
  starts_row_ = true;
}

}  // namespace foldwise
