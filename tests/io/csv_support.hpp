#pragma once

#include <foldwise/io/csv.hpp>
#include <initializer_list>
#include <sstream>
#include <string>
#include <vector>

#include "support/errors.hpp"

namespace csv_support {

using fw::Index;
using support::check_rejects;
using Texts = std::vector<std::string>;
using Values = std::vector<double>;

inline fw::Table parse(const std::string& text, const fw::CsvOptions& options = {}) {
  std::istringstream stream(text);
  return fw::read_csv(stream, options);
}

/// Row by row.
inline Values flat(const Eigen::MatrixXd& X) {
  Values values;
  for (Index i = 0; i < X.size(); ++i) values.push_back(X(i / X.cols(), i % X.cols()));
  return values;
}

inline Values flat(const Eigen::VectorXd& y) { return {y.data(), y.data() + y.size()}; }

inline Values all_numbers(const std::string& text, const fw::CsvOptions& options = {}) {
  const fw::Table table = parse(text, options);
  return flat(table.matrix(table.names()));
}

/// Checks that the text cannot be read as a matrix.
inline void check_refused(const std::string& text, std::initializer_list<std::string> fragments,
                          const fw::CsvOptions& options = {}) {
  check_rejects([&] { return all_numbers(text, options); }, fragments);
}

inline std::string repeat(const std::string& text, Index count) {
  std::string result;
  for (Index i = 0; i < count; ++i) result += text;
  return result;
}

}  // namespace csv_support
