#pragma once

#include <foldwise/detail/files/write_file.hpp>
#include <foldwise/diagnostics/curve.hpp>
#include <foldwise/linear/regularization_path.hpp>
#include <foldwise/selection/cross_validate.hpp>
#include <foldwise/selection/search_result.hpp>

namespace foldwise {
namespace detail {
std::string csv_of(std::string_view caller, const SearchScores& search);
std::string csv_of(std::string_view caller, const ValidationCurve& curve);
std::string csv_of(std::string_view caller, const LearningCurve& curve);
std::string csv_of(std::string_view caller, const RegularizationPath& path, const std::vector<std::string>& names = {});
std::string fold_scores_csv(const VectorXd& scores);

template <class Model>
std::string csv_of(std::string_view /*caller*/, const CrossValidation<Model>& result) {
  return fold_scores_csv(result.scores());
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

/// Builds comma-separated text as in RFC 4180, but with plain line feeds.
class CsvWriter {
 public:
  /// The fewest digits that read back as the same double. NaN is an empty cell.
  void number(double value) { cell(detail::is_nan(value) ? "" : detail::to_exact_text(value)); }

  /// Text that a spreadsheet would run as a formula gets an apostrophe in front. So does each part of it that follows a
  /// semicolon, a tab or a line end: a spreadsheet that does not split at commas misses our quotes, and may start a
  /// cell there.
  void text(std::string_view words);
  void end_row();

  /// Hands over the text so far. Call it between rows.
  [[nodiscard]] std::string take() { return std::exchange(csv_, {}); }

 private:
  void cell(std::string_view contents) { csv_.append(std::exchange(starts_row_, false) ? "" : ",").append(contents); }

  std::string csv_;
  bool starts_row_ = true;
};

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/csv/export.ipp>
#endif
