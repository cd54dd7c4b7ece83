#pragma once

#include <foldwise/detail/base/messages.hpp>
#include <foldwise/detail/base/view.hpp>

namespace foldwise::detail {

[[noreturn]] inline void reject_element(std::string_view caller, std::string_view name, Index row, Index column,
                                        double value) {
  reject(caller, name, "(", row, ", ", column, ") is ", value, "; every value must be finite");
}

/// A single column is reported as a vector.
FOLDWISE_OUT_OF_LINE inline void check_finite(std::string_view caller, std::string_view name, ConstView values) {
  for (Index j = 0; j < values.cols; ++j) {
    for (Index i = 0; i < values.rows; ++i) {
      if (is_finite(values(i, j))) continue;
      if (values.cols > 1) reject_element(caller, name, i, j, values(i, j));
      reject(caller, name, "(", i, ") is ", values(i, j), "; every value must be finite");
    }
  }
}

inline void check_non_negative(std::string_view caller, std::string_view name, double value) {
  if (!is_finite(value) || value < 0) reject(caller, name, " is ", value, "; it must be finite and not negative");
}

inline void check_non_negative(std::string_view caller, std::string_view name, std::span<const double> values) {
  for (Index i = 0; i < std::ssize(values); ++i) {
    const double value = at(values, i);
    if (!is_finite(value) || value < 0) check_non_negative(caller, join({name, "(", i, ")"}), value);
  }
}

inline void check_at_least(std::string_view caller, std::string_view name, Index value, Index least) {
  if (value < least) reject(caller, name, " is ", value, "; it must be at least ", least);
}

FOLDWISE_OUT_OF_LINE inline void check_weights(std::string_view caller, const VectorXd& weights, Index rows) {
  if (weights.size() != rows) {
    reject(caller, "weights has ", weights.size(), " values for ", rows, " rows; give one weight per row");
  }
  check_non_negative(caller, "weights", as_span(weights));
  const double total = sum_of(weights);
  if (total == 0) reject(caller, "weights are all zero; at least one must be positive");
  if (!is_finite(total)) reject(caller, "weights sum to ", total, "; scale them down");
}

inline void check_has_rows(std::string_view caller, Index rows, Index columns) {
  if (rows == 0) reject(caller, "X is 0 x ", columns, ", so it is empty; it needs at least one row");
}

FOLDWISE_OUT_OF_LINE inline void check_shapes(std::string_view caller, Index rows, Index columns, Index target_rows,
                                              Index targets) {
  if (rows != target_rows) {
    reject(caller, "X is ", rows, " x ", columns, " but y is ", target_rows, " x ", targets,
           "; rows are samples, so both need the same number of rows");
  }
  check_has_rows(caller, rows, columns);
  if (targets == 0) reject(caller, "y is ", target_rows, " x 0; it needs at least one column");
}

inline void check_columns(std::string_view caller, Index columns, Index fitted_columns) {
  if (columns != fitted_columns) {
    reject(caller, "X has ", columns, " columns but the fit was on ", fitted_columns, "; rows are samples");
  }
}

inline void check_names(std::string_view caller, const std::vector<std::string>& names, Index columns) {
  if (std::ssize(names) != columns) reject(caller, "there are ", names.size(), " names for ", columns, " columns");
}

/// Checks one sample that is given as a span.
template <class Scalar>
void check_sample(std::string_view caller, std::span<const Scalar> sample, Index fitted_columns,
                  bool may_have_missing = false) {
  check_columns(caller, std::ssize(sample), fitted_columns);
  for (Index j = 0; j < fitted_columns; ++j) {
    if (may_have_missing ? is_infinite(at(sample, j)) : !is_finite(at(sample, j)))
      reject_element(caller, "X", 0, j, static_cast<double>(at(sample, j)));
  }
}

constexpr double bytes_of(Index rows, Index cols) { return to_double(rows) * to_double(cols) * sizeof(double); }

FOLDWISE_OUT_OF_LINE inline void check_memory(std::string_view caller, std::string_view purpose, double bytes,
                                              std::uint64_t limit) {
  if (bytes > static_cast<double>(limit)) {
    reject(caller, purpose, " would take ", bytes, " bytes, which is past the memory_limit of ", limit, " bytes");
  }
}

}  // namespace foldwise::detail
