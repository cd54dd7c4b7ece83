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
  constexpr Index most_rows = 2048;  // This bounds the room that a map takes for its inputs.
  for (Index first = 0; first < block.rows; first += most_rows) {
    const IndexSpan some = slice(chosen_rows, first, most_rows);
    feature_map->make_columns([&](IndexSpan inputs, View values) { x->read(some, inputs, values); },
                              slice(chosen, 0, count), block.block(first, 0, std::ssize(some), count));
  }
}

FOLDWISE_ENTRY void Dataset::read_entries(IndexSpan chosen_rows, RowEntries& entries) const {
  entries.reset(std::ssize(chosen_rows));
  if (feature_map == nullptr) return sparse()->add_entries(chosen_rows, entries);
  feature_map->add_entries([&](IndexSpan inputs, View values) { x->read(chosen_rows, inputs, values); }, 0, entries);
}

FOLDWISE_ENTRY void Dataset::check_inputs(Allowed features) const {
  if (feature_map == nullptr) return x->check(caller);
  const std::vector<Allowed> allowed = feature_map->allowed_inputs(std::vector(to_size(feature_map->size()), features));
  if (std::count(allowed.begin(), allowed.end(), Allowed::finite) == x->cols()) return x->check(caller);
  const Indices columns = consecutive(x->cols());
  const Index height = std::max<Index>(16, 32768 / x->cols());
  Scratch scratch;
  for (Index first = 0; first < rows(); first += height) {
    const View block = scratch.block(std::min(height, rows() - first), x->cols());
    x->read(consecutive(block.rows, first), columns, block);
    for (const Index j : columns) {
      if (at(allowed, j) == Allowed::anything || all_finite(block.column(j), block.rows)) continue;
      for (Index i = 0; i < block.rows; ++i) {
        if (is_infinite(block(i, j))) reject_element(caller, "X", first + i, j, block(i, j));
        if (is_nan(block(i, j)) && at(allowed, j) == Allowed::finite) reject_gap(caller, first + i, j);
      }
    }
  }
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
  return !data.is_sparse() || p <= 32 * data.nonzeros() / data.rows() || p * p <= data.nonzeros() / 2;
}

}  // namespace foldwise::detail
