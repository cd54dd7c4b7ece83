#pragma once

#include <foldwise/detail/base/parallel_for.hpp>
#include <foldwise/detail/data/dataset.hpp>

namespace foldwise::detail {

/// Reads blocks from the dataset as they are needed. It borrows its arguments.
class DenseColumns final : public Columns {
 public:
  /// `mild_offsets`: no column's origin lies so far out that subtracting it after a product would cost digits.
  DenseColumns(const Dataset& data, IndexSpan rows, const VectorXd& roots, const Centring& centring, bool mild_offsets)
      : data_(data), rows_(rows), roots_(roots), centring_(centring), mild_offsets_(mild_offsets) {}

  [[nodiscard]] MatrixXd correlate(ConstView r, IndexSpan columns) const override {
    // A pass over all the columns is parallel and needs no copies, so it wins unless few are wanted.
    if (4 * std::ssize(columns) > data_.features()) return select_columns(view(correlate(r)), columns);
    MatrixXd result = zeros(r.cols, std::ssize(columns));
    Scratch scratch;
    for (Index first = 0; first < height(); first += block_rows) {
      const View block = read(first, columns, scratch);
      add_product(result, r.row_range(first, block.rows).transposed(), block);
    }
    return result;
  }

  [[nodiscard]] MatrixXd correlate(ConstView r) const override {
    const Index p = data_.features();
    MatrixXd result = zeros(r.cols, p);
    const bool in_place = mild_offsets_ && data_.in_place().data != nullptr && 2 * height() >= data_.rows();
    const MatrixXd spread = in_place ? spread_over_all_rows(r) : MatrixXd();
    const Index width = data_.x->is_row_major() || p > 4096 ? 192 : 24;
    const Index strips = divide_up(p, width);
    const Index threads = threads_for(strips, to_double(p) * to_double(height()) / 2);
    std::vector<Scratch> scratch(to_size(threads));
    parallel_for(strips, threads, [&](Index strip, Index worker) {
      const View part = view(result).column_range(strip * width, std::min(width, p - strip * width));
      if (in_place) {
        const ConstView x = data_.in_place().column_range(strip * width, part.cols);
        return data_.x->is_row_major() ? add_product(part.transposed(), x.transposed(), spread)
                                       : add_product(part, view(spread).transposed(), x);
      }
      const Indices columns = consecutive(part.cols, strip * width);
      for (Index first = 0; first < height(); first += block_rows) {
        const View block = read(first, columns, at(scratch, worker));
        add_product(part, r.row_range(first, block.rows).transposed(), block);
      }
    });
    if (in_place) apply_centring(result, product(r.transposed(), roots_));
    return result;
  }

  void add_combination(View result, IndexSpan columns, ConstView w, double factor) const override {
    constexpr Index width = 96;
    const Index blocks = divide_up(height(), block_rows);
    const double elements = to_double(height()) * to_double(w.rows);
    const Index threads = threads_for(blocks, elements + product_nanoseconds(elements * to_double(w.cols)));
    std::vector<Scratch> scratch(to_size(threads));
    parallel_for(blocks, threads, [&](Index index, Index worker) {
      for (Index first = 0; first < w.rows; first += width) {
        const View block = read(index * block_rows, slice(columns, first, width), at(scratch, worker));
        add_product(result.row_range(index * block_rows, block.rows), block, w.row_range(first, block.cols), factor);
      }
    });
  }

  [[nodiscard]] MatrixXd cross(IndexSpan a, IndexSpan b) const override {
    constexpr Index width = 96;
    const double work =
        product_nanoseconds(to_double(height()) * to_double(std::ssize(a) + 16) * to_double(std::ssize(b)));
    return sum_chunks(std::ssize(a), std::ssize(b), divide_up(height(), block_rows), work,
                      [&](Index chunk, View sum, Scratch& scratch) {
                        const View left = read(chunk * block_rows, a, scratch);
                        const Index strips = divide_up(sum.cols, width);
                        const Index threads = threads_for(strips, work * to_double(left.rows) / to_double(height()));
                        std::vector<Scratch> right_scratch(to_size(threads));
                        parallel_for(strips, threads, [&](Index strip, Index worker) {
                          const View right =
                              read(chunk * block_rows, slice(b, strip * width, width), at(right_scratch, worker));
                          add_product(sum.column_range(strip * width, right.cols), left.transposed(), right);
                        });
                      });
  }

  [[nodiscard]] MatrixXd row_gram() const override {
    const Index width = height() > 1000 ? 1024 : 128;
    const Index p = data_.features();
    const double work = product_nanoseconds(square(to_double(height() + 16)) * to_double(p) / 2);
    return sum_chunks(height(), height(), divide_up(p, width), work, [&](Index chunk, View sum, Scratch& scratch) {
      const View block = scratch.block(height(), std::min(width, p - chunk * width));
      data_.read(rows_, consecutive(block.cols, chunk * width), centring_, roots_.data(), block);
      add_product(sum, block, block.transposed(), 1, Part::lower);
    });
  }

  [[nodiscard]] ColumnEntries entries(Index column, Scratch& scratch) const override {
    const View values = scratch.block(height(), 1);
    data_.read(rows_, {&column, 1}, centring_, roots_.data(), values);
    return {.values = values.data, .count = values.rows};
  }

 private:
  static constexpr Index block_rows = 512;

  [[nodiscard]] Index height() const { return std::ssize(rows_); }

  FOLDWISE_OUT_OF_LINE View read(Index first_row, IndexSpan columns, Scratch& scratch) const {
    const IndexSpan rows = slice(rows_, first_row, block_rows);
    const View block = scratch.block(std::ssize(rows), std::ssize(columns));
    data_.read(rows, columns, centring_, roots_.data() + first_row, block);
    return block;
  }

  /// R times the roots, with zeros for the rows of X that are not ours.
  [[nodiscard]] MatrixXd spread_over_all_rows(ConstView r) const {
    MatrixXd spread = zeros(data_.rows(), r.cols);
    for (Index k = 0; k < r.cols; ++k) {
      for (Index i = 0; i < r.rows; ++i) spread(at(rows_, i), k) += roots_[i] * r(i, k);
    }
    return spread;
  }

  void apply_centring(MatrixXd& products, const MatrixXd& sums) const {
    for (Index j = 0; j < products.cols(); ++j) {
      const double centre = centring_.origin[j] + centring_.offset[j];
      for (Index k = 0; k < products.rows(); ++k)
        products(k, j) = (products(k, j) - centre * sums(k, 0)) * centring_.scale[j];
    }
  }

  const Dataset& data_;
  IndexSpan rows_;
  const VectorXd& roots_;
  const Centring& centring_;
  bool mild_offsets_;
};

}  // namespace foldwise::detail
