#pragma once

#include <foldwise/detail/files/export_checks.hpp>
#include <foldwise/detail/files/write_file.hpp>
#include <foldwise/io/csv_writer.hpp>
#include <foldwise/selection/cross_validate.hpp>
#include <foldwise/selection/search_result.hpp>

namespace foldwise {
namespace detail {

inline void add_fold_names(CsvWriter& csv, const char* prefix, const MatrixXd& scores) {
  for (Index fold = 0; fold < scores.cols(); ++fold) csv.text(join({prefix, "fold_", fold}));
}

inline void add_folds(CsvWriter& csv, const MatrixXd& scores, Index row) {
  for (Index fold = 0; fold < scores.cols(); ++fold) csv.number(scores(row, fold));
}

inline std::string csv_of(std::string_view /*caller*/, const SearchScores& search) {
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

inline std::string fold_scores_csv(const VectorXd& scores) {
  CsvWriter csv;
  for (const char* name : {"fold", "score"}) csv.text(name);
  csv.end_row();
  for (Index fold = 0; fold < scores.size(); ++fold) {
    csv.number(to_double(fold));
    csv.number(scores[fold]);
    csv.end_row();
  }
  return csv.take();
}

template <class Model>
std::string csv_of(std::string_view /*caller*/, const CrossValidation<Model>& result) {
  return fold_scores_csv(result.scores());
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

inline std::string csv_of(std::string_view caller, const ValidationCurve& curve) {
  check_curve(caller, curve);
  VectorXd is_best = filled(curve.values.size(), 0);
  is_best[curve.best_index] = 1;
  return curve_csv(curve, "best", is_best);
}

inline std::string csv_of(std::string_view caller, const LearningCurve& curve) {
  check_curve(caller, curve);
  return curve_csv(curve, "baseline", filled(curve.values.size(), curve.baseline));
}

inline std::string csv_of(std::string_view caller, const RegularizationPath& path,
                          const std::vector<std::string>& feature_names = {}) {
  const Index classes = columns_per_alpha(caller, path);
  const MatrixXd& coefficients = path.coefficients();
  CsvWriter csv;
  csv.text("alpha");
  if (classes > 1) csv.text("class_index");
  csv.text("intercept");
  for (const std::string& name : feature_names_of(caller, path, feature_names)) csv.text(name);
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

/// The result of a search or of `cross_validate`, a validation or learning curve, or a `RegularizationPath`.
template <class T>
concept Exportable = requires(const T& result) { detail::csv_of("", result); };

/// A header, then a row for each candidate, fold, point or alpha.
template <Exportable T>
[[nodiscard]] std::string to_csv(const T& result) {
  return detail::csv_of("to_csv", result);
}

[[nodiscard]] inline std::string to_csv(const RegularizationPath& result,
                                        const std::vector<std::string>& feature_names) {
  return detail::csv_of("to_csv", result, feature_names);
}

/// Throws `std::system_error` if the file cannot be written, and then leaves an existing one as it was.
template <Exportable T>
void write_csv(const std::filesystem::path& path, const T& result) {
  detail::write_file("write_csv", path, detail::csv_of("write_csv", result));
}

inline void write_csv(const std::filesystem::path& path, const RegularizationPath& result,
                      const std::vector<std::string>& feature_names) {
  detail::write_file("write_csv", path, detail::csv_of("write_csv", result, feature_names));
}

}  // namespace foldwise
