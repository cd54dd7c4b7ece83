#pragma once

#include <foldwise/detail/base/parallel_for.hpp>
#include <foldwise/detail/data/dense_source.hpp>
#include <foldwise/detail/solvers/kmeans/row_tile.hpp>
#include <foldwise/extending/training_set.hpp>

namespace foldwise::detail {

/// A training set's rows as weighted points, each contiguous. They are copied unless X already holds them so.
class Points {
 public:
  explicit Points(const TrainingSet& set)
      : weights_(set.data().weights_of(set.row_indices())), values_(lay_out(set)), source_(values_.transposed()) {}

  [[nodiscard]] Index size() const { return values_.cols; }
  [[nodiscard]] Index dimensions() const { return values_.rows; }
  [[nodiscard]] const double* operator[](Index i) const { return values_.column(i); }
  /// The weights, which are all positive.
  [[nodiscard]] const VectorXd& weights() const { return weights_; }
  [[nodiscard]] const Source& source() const { return source_; }

 private:
  ConstView lay_out(const TrainingSet& set) {
    const Dataset& data = set.data();
    const ConstView x = data.in_place();
    if (x.data != nullptr && (x.col_step == 1 || x.cols == 1) && set.rows() == x.rows) return x.transposed();
    check_memory(data.caller, "a copy of the rows", bytes_of(set.rows(), set.features()), data.memory_limit);
    copy_ = allocate(set.features(), set.rows());
    constexpr Index height = 8192;
    const Index tasks = divide_up(set.rows(), height);
    parallel_for(tasks, threads_for(tasks, to_double(copy_.size())), [&](Index task, Index /*worker*/) {
      RowTile tile;
      const IndexSpan own = slice(set.row_indices(), task * height, height);
      for (Index first = 0; first < std::ssize(own); first += RowTile::most_rows) {
        const IndexSpan rows = slice(own, first, RowTile::most_rows);
        copy(tile.read(*data.x, rows).row_range(0, std::ssize(rows)),
             view(copy_).column_range(task * height + first, std::ssize(rows)).transposed());
      }
    });
    return copy_;
  }

  VectorXd weights_;
  MatrixXd copy_;
  ConstView values_;
  DenseSource<double> source_;
};

}  // namespace foldwise::detail
