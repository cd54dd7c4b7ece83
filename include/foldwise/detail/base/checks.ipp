#include <foldwise/detail/base/checks.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY void check_finite(std::string_view caller, std::string_view name, ConstView values) {
  for (Index j = 0; j < values.cols; ++j) {
    for (Index i = 0; i < values.rows; ++i) {
      if (is_finite(values(i, j))) continue;
      if (values.cols > 1) reject_element(caller, name, i, j, values(i, j));
      reject(caller, name, "(", i, ") is ", values(i, j), "; every value must be finite");
    }
  }
}

FOLDWISE_ENTRY void check_non_negative(std::string_view caller, std::string_view name, double value) {
  if (!is_finite(value) || value < 0) reject(caller, name, " is ", value, "; it must be finite and not negative");
}

FOLDWISE_ENTRY void check_non_negative(std::string_view caller, std::string_view name, std::span<const double> values) {
  for (Index i = 0; i < std::ssize(values); ++i) {
    const double value = at(values, i);
    if (!is_finite(value) || value < 0) check_non_negative(caller, join({name, "(", i, ")"}), value);
  }
}

FOLDWISE_ENTRY void check_weights(std::string_view caller, const VectorXd& weights, Index rows) {
  if (weights.size() != rows) {
    reject(caller, "weights has ", weights.size(), " values for ", rows, " rows; give one weight per row");
  }
  check_non_negative(caller, "weights", as_span(weights));
  const double total = sum_of(weights);
  if (total == 0) reject(caller, "weights are all zero; at least one must be positive");
  if (!is_finite(total)) reject(caller, "weights sum to ", total, "; scale them down");
}

FOLDWISE_ENTRY void check_shapes(std::string_view caller, Index rows, Index columns, Index target_rows, Index targets) {
  if (rows != target_rows) {
    reject(caller, "X is ", rows, " x ", columns, " but y is ", target_rows, " x ", targets,
           "; rows are samples, so both need the same number of rows");
  }
  check_has_rows(caller, rows, columns);
  if (targets == 0) reject(caller, "y is ", target_rows, " x 0; it needs at least one column");
}

FOLDWISE_ENTRY void check_columns(std::string_view caller, Index columns, Index fitted_columns) {
  if (columns != fitted_columns) {
    reject(caller, "X has ", columns, " columns but the fit was on ", fitted_columns, "; rows are samples");
  }
}

FOLDWISE_ENTRY void check_memory(std::string_view caller, std::string_view purpose, double bytes, std::uint64_t limit) {
  if (bytes > static_cast<double>(limit)) {
    reject(caller, purpose, " would take ", bytes, " bytes, which is past the memory_limit of ", limit, " bytes");
  }
}

FOLDWISE_ENTRY void check_fraction(std::string_view caller, std::string_view name, double fraction) {
  if (!(fraction > 0 && fraction <= 1)) reject(caller, name, " is ", fraction, "; it must be above 0 and at most 1");
}

FOLDWISE_ENTRY void check_ascending(std::string_view caller, std::string_view name, IndexSpan indices, Index end) {
  for (Index i = 0; i < std::ssize(indices); ++i) {
    const Index index = at(indices, i);
    if (index <= (i > 0 ? at(indices, i - 1) : -1) || index >= end)
      reject(caller, name, "(", i, ") is ", index, "; they must ascend from 0 or more, and stay below ", end);
  }
}

FOLDWISE_ENTRY void check_result(std::string_view caller, std::string_view call, const MatrixXd& values, Index rows,
                                 Index columns) {
  if (values.rows() != rows || values.cols() != columns) {
    reject(caller, call, " gave ", values.rows(), " x ", values.cols(), " values where ", rows, " x ", columns,
           " are due");
  }
}

FOLDWISE_ENTRY void check_scored(std::string_view caller, ConstView y, ConstView predictions, Index columns,
                                 const VectorXd* weights) {
  if (y.rows != predictions.rows || columns != predictions.cols) {
    reject(caller, "y is ", y.rows, " x ", y.cols, " but predictions is ", predictions.rows, " x ", predictions.cols);
  }
  if (y.rows == 0 || y.cols == 0) reject(caller, "y is empty; there is nothing to score");
  check_finite(caller, "y", y);
  check_finite(caller, "predictions", predictions);
  if (weights != nullptr) check_weights(caller, *weights, y.rows);
}

}  // namespace foldwise::detail
