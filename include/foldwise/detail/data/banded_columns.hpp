#pragma once

#include <foldwise/detail/data/banded_moments.hpp>
#include <foldwise/detail/data/dense_columns.hpp>
#include <foldwise/detail/data/sparse_columns.hpp>
#include <mutex>

namespace foldwise::detail {

/// The columns of a table's rows, kept in blocks: the dense features centred, and the non-zeros of the bands as they
/// are, with their centring left implicit. It borrows its arguments.
class BandedColumns final : public Columns {
 public:
  BandedColumns(const Dataset& data, IndexSpan rows, const VectorXd& roots, const Centring& centring)
      : data_(data),
        rows_(rows),
        roots_(roots),
        centring_(centring),
        dense_features_(data.layout().dense),
        dense_(allocate(block_rows, blocks() * std::ssize(dense_features_))),
        entries_(to_size(blocks())),
        scales_(centring.scale),
        shifts_(data.features()) {
    for (Index j = 0; j < shifts_.size(); ++j) shifts_[j] = (centring.origin[j] + centring.offset[j]) * scales_[j];
    for (const Index j : dense_features_) {
      shifts_[j] = 0;
      scales_[j] = 1;
    }
    const Index threads = threads_for(blocks(), 2 * nanoseconds());
    std::vector read(to_size(threads), RowEntries(std::min(block_rows, height()), data.layout().most_entries));
    const VectorXd ones = filled(block_rows, 1);
    parallel_for(blocks(), threads, [&](Index block, Index worker) {
      const IndexSpan some = slice(rows, block * block_rows, block_rows);
      data.read(
          some, dense_features_, centring, ones.data(),
          view(dense_).block(0, block * std::ssize(dense_features_), std::ssize(some), std::ssize(dense_features_)));
      data.read_entries(some, at(read, worker));
      at(entries_, block) = Entries(at(read, worker));
    });
  }

  [[nodiscard]] MatrixXd correlate(ConstView r) const override {
    const Index p = data_.features();
    const Index chunks = std::clamp<Index>(height() / (4 * p + 8 * block_rows), 1, 16);
    // The last row sums the weighted columns of R.
    MatrixXd sums = sum_chunks(
        p + 1, r.cols, chunks, nanoseconds() * to_double(r.cols), [&](Index chunk, View sum, Scratch& scratch) {
          for (Index block = blocks() * chunk / chunks; block < blocks() * (chunk + 1) / chunks; ++block) {
            const ConstView dense = dense_block(block);
            const View weighted = scratch.block(dense.rows, 1);
            for (Index k = 0; k < r.cols; ++k) {
              copy(r.block(block * block_rows, k, dense.rows, 1), weighted);
              sum(p, k) += dot(weighted.data, &roots_[block * block_rows], dense.rows);
              set_products(weighted.data, weighted.data, &roots_[block * block_rows], dense.rows);
              for (Index j = 0; j < dense.cols; ++j)
                sum(at(dense_features_, j), k) += dot(dense.column(j), weighted.data, dense.rows);
              at(entries_, block)
                  .for_each([to = sum.column(k), from = weighted.data](Index row, Index feature, double value) {
                    to[feature] += value * from[row];
                  });
            }
          }
        });
    MatrixXd result(r.cols, p);
    for (Index j = 0; j < p; ++j) {
      for (Index k = 0; k < r.cols; ++k) result(k, j) = scales_[j] * sums(j, k) - shifts_[j] * sums(p, k);
    }
    return result;
  }

  [[nodiscard]] MatrixXd correlate(ConstView r, IndexSpan columns) const override {
    return select_columns(view(correlate(r)), columns);
  }

  void add_combination(View result, IndexSpan columns, ConstView w, double factor) const override {
    MatrixXd slopes = zeros(data_.features(), w.cols);
    VectorXd constants = filled(w.cols, 0);
    for (Index k = 0; k < w.cols; ++k) {
      for (Index i = 0; i < w.rows; ++i) {
        slopes(at(columns, i), k) = factor * w(i, k) * scales_[at(columns, i)];
        constants[k] -= factor * w(i, k) * shifts_[at(columns, i)];
      }
    }
    const Index threads = threads_for(blocks(), nanoseconds() * to_double(w.cols));
    std::vector<Scratch> scratch(to_size(threads));
    parallel_for(blocks(), threads, [&](Index block, Index worker) {
      const ConstView dense = dense_block(block);
      double* sums = at(scratch, worker).block(dense.rows, 1).data;
      for (Index k = 0; k < w.cols; ++k) {
        at(entries_, block).multiply(&slopes(0, k), constants[k], sums);
        for (Index j = 0; j < dense.cols; ++j)
          add_scaled(sums, slopes(at(dense_features_, j), k), dense.column(j), dense.rows);
        for (Index i = 0; i < dense.rows; ++i)
          result(block * block_rows + i, k) += roots_[block * block_rows + i] * sums[i];
      }
    });
  }

  [[nodiscard]] MatrixXd cross(IndexSpan a, IndexSpan b) const override {
    const Index p = data_.features();
    if (p * p > data_.nonzeros()) return by_columns().cross(a, b);
    // On a tall table, all the products together cost as much as those of a few columns.
    VectorXd weights(height());
    set_products(weights.data(), roots_.data(), roots_.data(), height());
    return select(view(banded_gram(data_, rows_, weights, centring_, consecutive(p))), a, b);
  }

  [[nodiscard]] MatrixXd row_gram() const override { return by_columns().row_gram(); }
  [[nodiscard]] ColumnEntries entries(Index column, Scratch& scratch) const override {
    return by_columns().entries(column, scratch);
  }

 private:
  static constexpr Index block_rows = 1024;

  /// The non-zeros of one block, row after row.
  class Entries {
   public:
    Entries() = default;
    explicit Entries(const RowEntries& entries) : ends_(to_size(entries.rows())) {
      Index total = 0;
      bool are_ones = true;
      for (Index i = 0; i < entries.rows(); ++i) {
        at(ends_, i) = static_cast<std::int32_t>(total += entries.count(i));
        for (Index e = 0; e < entries.count(i); ++e) are_ones &= entries.values(i)[e] == 1;
      }
      features_.resize(to_size(total));
      values_.resize(are_ones ? 0 : features_.size());
      for (Index i = 0, next = 0; i < entries.rows(); ++i) {
        for (Index e = 0; e < entries.count(i); ++e, ++next) {
          at(features_, next) = entries.features(i)[e];
          if (!are_ones) at(values_, next) = entries.values(i)[e];
        }
      }
    }

    /// Calls `visit(row, feature, value)` for each entry.
    template <class Visit>
    void for_each(const Visit& visit) const {
      for (Index i = 0, e = 0; i < std::ssize(ends_); ++i) {
        for (; e < at(ends_, i); ++e) visit(i, at(features_, e), values_.empty() ? 1 : at(values_, e));
      }
    }

    /// Sets each row's result to `constant` plus its product with `w`.
    void multiply(const double* w, double constant, double* result) const {
      for (Index i = 0, e = 0; i < std::ssize(ends_); ++i) {
        double sum = constant;
        for (; e < at(ends_, i); ++e) sum += w[at(features_, e)] * (values_.empty() ? 1 : at(values_, e));
        result[i] = sum;
      }
    }

   private:
    std::vector<std::int32_t> ends_;
    std::vector<std::int32_t> features_;
    std::vector<double> values_;  ///< Empty if all are 1.
  };

  [[nodiscard]] Index height() const { return roots_.size(); }
  [[nodiscard]] Index blocks() const { return divide_up(height(), block_rows); }
  [[nodiscard]] double nanoseconds() const { return to_double(height()) * to_double(data_.nonzeros() / data_.rows()); }

  [[nodiscard]] ConstView dense_block(Index block) const {
    const Index width = std::ssize(dense_features_);
    return view(dense_).block(0, block * width, std::min(block_rows, height() - block * block_rows), width);
  }

  /// The same matrix column by column, which is made only for the methods that visit single columns.
  [[nodiscard]] const SparseColumns& by_columns() const {
    const std::scoped_lock lock(mutex_);
    if (by_columns_ != nullptr) return *by_columns_;
    const auto for_each_entry = [&](Callback<void(Index, Index, double)> visit) {
      for (Index block = 0; block < blocks(); ++block) {
        const ConstView dense = dense_block(block);
        for (Index j = 0; j < dense.cols; ++j) {
          for (Index i = 0; i < dense.rows; ++i) visit(block * block_rows + i, at(dense_features_, j), dense(i, j));
        }
        at(entries_, block).for_each([&](Index i, Index j, double value) { visit(block * block_rows + i, j, value); });
      }
    };
    CompressedColumns columns{Indices(to_size(shifts_.size() + 1), 0), {}, {}, shifts_};
    for_each_entry([&](Index /*row*/, Index j, double /*value*/) { ++at(columns.starts, j + 1); });
    for (Index j = 0; j < shifts_.size(); ++j) at(columns.starts, j + 1) += at(columns.starts, j);
    columns.rows.resize(to_size(columns.starts.back()));
    columns.values.resize(columns.rows.size());
    Indices ends = columns.starts;
    for_each_entry([&](Index row, Index j, double value) {
      at(columns.rows, at(ends, j)) = static_cast<std::int32_t>(row);
      at(columns.values, at(ends, j)++) = value * scales_[j] * roots_[row];
    });
    by_columns_ = std::make_unique<SparseColumns>(std::move(columns), roots_);
    return *by_columns_;
  }

  const Dataset& data_;
  IndexSpan rows_;
  const VectorXd& roots_;
  const Centring& centring_;
  const Indices& dense_features_;
  MatrixXd dense_;  ///< The blocks, side by side.
  std::vector<Entries> entries_;
  VectorXd scales_;  ///< Feature j is its stored value times `scales_[j]`, less `shifts_[j]`.
  VectorXd shifts_;
  mutable std::mutex mutex_;
  mutable std::unique_ptr<SparseColumns> by_columns_;
};

}  // namespace foldwise::detail
