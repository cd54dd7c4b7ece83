#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/data/dataset.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY VectorXd Dataset::roots_of(IndexSpan chosen) const {
  VectorXd roots = weights_of(chosen);
  if (weights != nullptr) roots = square_roots(roots);
  return roots;
}

FOLDWISE_ENTRY Indices Dataset::weighted(Indices chosen) const {
  if (weights != nullptr) erase_where(chosen, [this](Index row) { return weight(row) == 0; });
  return chosen;
}

FOLDWISE_ENTRY void Dataset::read(IndexSpan chosen_rows, IndexSpan chosen, View block) const {
  Index count = std::ssize(chosen);
  for (; count > 0 && at(chosen, count - 1) >= features(); --count) {
    const ConstView target = y.column_range(at(chosen, count - 1) - features(), 1);
    for (Index i = 0; i < block.rows; ++i) block(i, count - 1) = target(at(chosen_rows, i), 0);
  }
  if (count == 0 || block.rows == 0) return;
  if (feature_map == nullptr) return x->read(chosen_rows, slice(chosen, 0, count), block.column_range(0, count));
  Scratch scratch;
  const View inputs = scratch.block(block.rows, x->cols());
  x->read(chosen_rows, consecutive(x->cols()), inputs);
  feature_map->make_columns(inputs, slice(chosen, 0, count), block.column_range(0, count));
}

FOLDWISE_ENTRY void Dataset::read(IndexSpan chosen_rows, IndexSpan chosen, const Centring& centring,
                                  const double* roots, View block) const {
  read(chosen_rows, chosen, block);
  for (Index j = 0; j < block.cols; ++j) {
    const Index column = at(chosen, j);
    recentre(block.column(j), centring.origin[column], centring.offset[column], centring.scale[column], roots,
             block.rows);
  }
}

FOLDWISE_ENTRY void Dataset::check_arguments() const {
  check_shapes(caller, rows(), x->cols(), y.rows, y.cols);
  if (y.row_step != 1 || y.cols > 1 || !all_finite(y.data, y.rows)) check_finite(caller, "y", y);
  check_rows_and_weights();
}

FOLDWISE_ENTRY void Dataset::check_rows_and_weights() const {
  check_has_rows(caller, rows(), x->cols());
  if (weights == nullptr) return;
  check_weights(caller, *weights, rows());
  if (least_of(*weights) == 0) check_features();
}

FOLDWISE_ENTRY Dataset checked_dataset(std::string_view caller, const Source& x, ConstView y, const FitContext& context,
                                       bool may_have_missing) {
  const Dataset data{.caller = caller,
                     .x = &x,
                     .y = y,
                     .weights = context.weights,
                     .memory_limit = context.memory_limit,
                     .may_have_missing = may_have_missing,
                     .meter = context.meter};
  data.check_arguments();
  return data;
}

FOLDWISE_ENTRY bool suits_moments(const Dataset& data, Index rows) {
  constexpr Index few_features = 32;
  const Index p = data.features();
  // Moments hold the products of the targets too, and a fold needs several copies.
  if (data.targets() > 1 && 16 * bytes_of(data.columns(), data.columns()) > static_cast<double>(data.memory_limit))
    return false;
  if (p <= few_features) return true;
  if (p + 1 >= rows || 4 * bytes_of(p, p) > static_cast<double>(data.memory_limit)) return false;
  return data.sparse() == nullptr || p <= 32 * data.sparse()->nonzeros() / data.rows();
}

}  // namespace foldwise::detail
