#pragma once

#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/data/feature_map.hpp>
#include <foldwise/detail/data/source.hpp>
#include <foldwise/detail/data/sparse_columns.hpp>
#include <mutex>
#include <numeric>

namespace foldwise::detail {

/// A sparse X whose entries are in order.
template <class Scalar, class StorageIndex>
class SparseSource final : public Source, SparseOperations {
 public:
  explicit SparseSource(SparseArrays<Scalar, StorageIndex> x) : Source(x.rows, x.cols), x_(std::move(x)) {
    for (Index outer = 0; outer < x_.outer_size(); ++outer) nonzeros_ += end_of(outer) - x_.starts[outer];
  }

  void read(IndexSpan rows, IndexSpan columns, View block) const override {
    const auto is_full = [&](Index j) { return !x_.is_row_major && end_of(j) - x_.starts[j] == x_.rows; };
    if (std::all_of(columns.begin(), columns.end(), is_full)) {
      for (Index j = 0; j < block.cols; ++j) {
        const Scalar* values = x_.values + x_.starts[at(columns, j)];
        for (Index i = 0; i < block.rows; ++i) block(i, j) = values[at(rows, i)];
      }
      return;
    }
    for (Index j = 0; j < block.cols; ++j) std::fill_n(block.column(j), block.rows, 0.0);
    const IndexSpan outers = x_.is_row_major ? rows : columns;
    const IndexSpan inners = x_.is_row_major ? columns : rows;
    const View lines = x_.is_row_major ? block.transposed() : block;
    if (inners.empty()) return;
    Indices order = consecutive(std::ssize(inners));
    const auto inner_of = [&](Index place) { return at(inners, place); };
    std::ranges::sort(order, {}, inner_of);
    for (Index line = 0; line < lines.cols; ++line) {
      const auto* indices = x_.indices;
      const auto* last = indices + end_of(at(outers, line));
      const auto* entry = std::lower_bound(indices + x_.starts[at(outers, line)], last, inner_of(order.front()));
      for (auto place = order.begin(); entry != last && place != order.end(); ++entry) {
        place = std::ranges::lower_bound(place, order.end(), Index{*entry}, {}, inner_of);
        for (; place != order.end() && inner_of(*place) == *entry; ++place) {
          lines(*place, line) = static_cast<double>(x_.values[entry - indices]);
        }
      }
    }
  }

  void check(std::string_view caller) const override {
    for_each_entry(0, x_.outer_size(), [&](Index i, Index j, double value) {
      if (!is_finite(value)) reject_element(caller, "X", i, j, value);
    });
  }

  [[nodiscard]] bool is_row_major() const override { return x_.is_row_major; }
  [[nodiscard]] const SparseOperations* sparse() const override { return this; }

 private:
  [[nodiscard]] Index end_of(Index outer) const { return x_.entries_of(outer).second; }

  template <class Visit>
  void for_each_entry(Index first_outer, Index last_outer, const Visit& visit) const {
    for (Index outer = first_outer; outer < last_outer; ++outer) {
      const auto [first, end] = x_.entries_of(outer);
      if (x_.is_row_major) {
        for (Index e = first; e < end; ++e) visit(outer, x_.indices[e], static_cast<double>(x_.values[e]));
      } else {
        for (Index e = first; e < end; ++e) visit(x_.indices[e], outer, static_cast<double>(x_.values[e]));
      }
    }
  }

  /// Calls `visit(place, column, value)` for the entries of `rows`, where `place` is a position in `rows`. Different
  /// columns may be visited from different threads.
  template <class Visit>
  void for_each_entry(IndexSpan rows, const Visit& visit) const {
    Indices first(to_size(x_.rows), -1);
    Indices next(rows.size());
    for (Index place = 0; place < std::ssize(rows); ++place)
      at(next, place) = std::exchange(at(first, at(rows, place)), place);
    const Index parts = x_.is_row_major ? 1 : 64;
    parallel_for(parts, threads_for(parts, to_double(nonzeros())), [&](Index part, Index /*worker*/) {
      for_each_entry(x_.outer_size() * part / parts, x_.outer_size() * (part + 1) / parts,
                     [&](Index i, Index j, double value) {
                       for (Index place = at(first, i); place >= 0; place = at(next, place)) visit(place, j, value);
                     });
    });
  }

  [[nodiscard]] Index nonzeros() const override { return nonzeros_; }

  [[nodiscard]] const RowLayout& layout() const override {
    const std::scoped_lock lock(mutex_);
    if (!layout_) arrange_by_rows();
    return *layout_;
  }

  void add_entries(IndexSpan rows, RowEntries& entries) const override {
    const RowEntries::Writer writer = entries.writer();
    for (Index i = 0; i < std::ssize(rows); ++i) {
      for (Index e = at(row_starts_, at(rows, i)); e < at(row_starts_, at(rows, i) + 1); ++e)
        writer.add(i, at(row_features_, e), at(row_values_, e));
    }
  }

  void arrange_by_rows() const {
    Indices counts(to_size(cols()), 0);
    if (x_.is_row_major) for_each_entry(0, rows(), [&](Index /*i*/, Index j, double /*value*/) { ++at(counts, j); });
    for (Index j = 0; !x_.is_row_major && j < cols(); ++j) at(counts, j) = end_of(j) - x_.starts[j];
    const auto is_banded = [&](Index j) { return 2 * at(counts, j) <= rows(); };
    const auto for_each_banded = [&](const auto& visit) {
      for (Index outer = 0; outer < x_.outer_size(); ++outer) {
        if (!x_.is_row_major && !is_banded(outer)) continue;
        for_each_entry(outer, outer + 1, [&](Index i, Index j, double value) {
          if (is_banded(j)) visit(i, j, value);
        });
      }
    };
    // Until the entries are placed, element i + 1 is where row i starts.
    row_starts_.assign(to_size(rows() + 2), 0);
    for_each_banded([&](Index i, Index /*j*/, double /*value*/) { ++at(row_starts_, i + 2); });
    const Index most_entries = *std::max_element(row_starts_.begin(), row_starts_.end());
    std::partial_sum(row_starts_.begin(), row_starts_.end(), row_starts_.begin());
    row_features_.resize(to_size(row_starts_.back()));
    row_values_.resize(row_features_.size());
    for_each_banded([&](Index i, Index j, double value) {
      const Index e = at(row_starts_, i + 1)++;
      at(row_features_, e) = static_cast<std::int32_t>(j);
      at(row_values_, e) = static_cast<Scalar>(value);
    });
    std::vector<Band> bands;
    for (Index j = 0; j < cols(); ++j) {
      if (is_banded(j)) bands.push_back({j, 1, 1, to_double(at(counts, j)) / to_double(rows())});
    }
    layout_.emplace(cols(), std::move(bands)).most_entries = most_entries;
  }

  [[nodiscard]] SquareSummary summarise(IndexSpan rows, const VectorXd& weights) const override {
    SquareSummary summary(cols());
    Centre& centre = summary.centre;
    centre.rows = std::ssize(rows);
    centre.weight = sum_of(weights);
    centre.heaviest = greatest_of(weights);
    Indices counts(to_size(cols()), 0);
    VectorXd absent = filled(cols(), centre.weight);
    for_each_entry(rows, [&](Index place, Index j, double value) {
      if (at(counts, j)++ == 0) centre.origin[j] = value;
      centre.offset[j] += weights[place] * (value - centre.origin[j]);
      absent[j] -= weights[place];
    });
    for (Index j = 0; j < cols(); ++j) {
      if (at(counts, j) == centre.rows) {
        absent[j] = 0;
      } else {
        centre.offset[j] += (centre.weight - absent[j]) * std::exchange(centre.origin[j], 0.0);
      }
      centre.offset[j] /= centre.weight;
      summary.scatter.values[j] = std::max(0.0, absent[j]) * square(centre.mean(j));
    }
    for_each_entry(rows, [&](Index place, Index j, double value) {
      summary.scatter.values[j] += weights[place] * square((value - centre.origin[j]) - centre.offset[j]);
    });
    return summary;
  }

  /// Implicit centring cancels if a column's mean exceeds its deviation. That takes entries in over half of the
  /// weight, so such a column is centred outright, at no more than twice its size when the weights are alike.
  [[nodiscard]] std::unique_ptr<Columns> columns(IndexSpan rows, const VectorXd& roots,
                                                 const Centring& centring) const override {
    const Index n = std::ssize(rows);
    if (n > std::numeric_limits<std::int32_t>::max())
      reject("foldwise", "sparse X has ", n, " rows; the limit is 2^31 - 1");
    CompressedColumns result{Indices(to_size(cols() + 1), 0), {}, {}, filled(cols(), 0)};
    VectorXd surplus = filled(cols(), -dot(roots, roots) / 2);
    for_each_entry(rows, [&](Index place, Index j, double /*value*/) {
      ++at(result.starts, j + 1);
      surplus[j] += square(roots[place]);
    });
    for (Index j = 0; j < cols(); ++j)
      at(result.starts, j + 1) = at(result.starts, j) + (surplus[j] > 0 ? n : at(result.starts, j + 1));
    result.rows.resize(to_size(result.starts.back()));
    result.values.resize(result.rows.size());
    Indices ends = result.starts;
    for_each_entry(rows, [&](Index place, Index j, double value) {
      const Index e = surplus[j] > 0 ? at(result.starts, j) + place : at(ends, j)++;
      at(result.rows, e) = static_cast<std::int32_t>(place);
      at(result.values, e) = surplus[j] > 0 ? value : value * centring.scale[j] * roots[place];
    });
    for (Index j = 0; j < cols(); ++j) {
      if (surplus[j] > 0) {
        std::iota(&at(result.rows, at(result.starts, j)), &at(result.rows, at(result.starts, j)) + n, 0);
        recentre(&at(result.values, at(result.starts, j)), centring.origin[j], centring.offset[j], centring.scale[j],
                 roots.data(), n);
      } else {
        result.shifts[j] = (centring.origin[j] + centring.offset[j]) * centring.scale[j];
      }
    }
    return std::make_unique<SparseColumns>(std::move(result), roots);
  }

  SparseArrays<Scalar, StorageIndex> x_;
  Index nonzeros_ = 0;

  // The entries of the bands, row after row.
  mutable std::mutex mutex_;
  mutable std::optional<RowLayout> layout_;
  mutable Indices row_starts_;
  mutable std::vector<std::int32_t> row_features_;
  mutable std::vector<Scalar> row_values_;
};

}  // namespace foldwise::detail
