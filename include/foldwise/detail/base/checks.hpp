#pragma once

#include <foldwise/detail/base/messages.hpp>
#include <foldwise/detail/base/view.hpp>

namespace foldwise::detail {

[[noreturn]] inline void reject_element(std::string_view caller, std::string_view name, Index row, Index column,
                                        double value) {
  reject(caller, name, "(", row, ", ", column, ") is ", value, "; every value must be finite");
}

[[noreturn]] inline void reject_gap(std::string_view caller, Index row, Index column) {
  reject(caller, "X(", row, ", ", column,
         ") is nan; every value must be finite, unless an imputer or an encoder takes its column first");
}

[[noreturn]] inline void reject_weightless_split(std::string_view caller) {
  reject(caller, "the weights of a split's training rows are all zero");
}

/// A single column is reported as a vector.
void check_finite(std::string_view caller, std::string_view name, ConstView values);
void check_non_negative(std::string_view caller, std::string_view name, double value);
void check_non_negative(std::string_view caller, std::string_view name, std::span<const double> values);

inline void check_at_least(std::string_view caller, std::string_view name, Index value, Index least) {
  if (value < least) reject(caller, name, " is ", value, "; it must be at least ", least);
}

void check_weights(std::string_view caller, const VectorXd& weights, Index rows);

inline void check_has_rows(std::string_view caller, Index rows, Index columns) {
  if (rows == 0) reject(caller, "X is 0 x ", columns, ", so it is empty; it needs at least one row");
}

void check_shapes(std::string_view caller, Index rows, Index columns, Index target_rows, Index targets);
void check_columns(std::string_view caller, Index columns, Index fitted_columns);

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

void check_memory(std::string_view caller, std::string_view purpose, double bytes, std::uint64_t limit);
void check_fraction(std::string_view caller, std::string_view name, double fraction);
void check_ascending(std::string_view caller, std::string_view name, IndexSpan indices, Index end);
void check_result(std::string_view caller, std::string_view call, const MatrixXd& values, Index rows, Index columns);

inline void check_radius(std::string_view caller, double radius) {
  if (!(radius >= 0)) reject(caller, "radius is ", radius, "; it must not be negative");
}

/// The predictions should have `columns` columns.
void check_scored(std::string_view caller, ConstView y, ConstView predictions, Index columns, const VectorXd* weights);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/base/checks.ipp>
#endif
