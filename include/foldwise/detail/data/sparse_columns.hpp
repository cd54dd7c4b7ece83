#pragma once

#include <array>
#include <foldwise/detail/base/parallel_for.hpp>
#include <foldwise/detail/data/columns.hpp>
#include <foldwise/detail/kernels/simd.hpp>

namespace foldwise::detail {

/// Compressed columns, with the shifts that centre them kept apart.
struct CompressedColumns {
  Indices starts;
  std::vector<std::int32_t> rows;
  std::vector<double> values;
  VectorXd shifts;
};

class SparseColumns final : public Columns {
 public:
  SparseColumns(CompressedColumns columns, VectorXd roots)
      : stored_(std::move(columns)), roots_(std::move(roots)), overlaps_(filled(stored_.shifts.size(), 0)) {
    for_each_part(consecutive(overlaps_.size()),
                  [this](Index j) { overlaps_[j] = stored_dot(stored(j), roots_.data()); });
  }

  [[nodiscard]] MatrixXd correlate(ConstView r) const override { return correlate(r, consecutive(overlaps_.size())); }

  [[nodiscard]] MatrixXd correlate(ConstView r, IndexSpan columns) const override {
    MatrixXd result(r.cols, std::ssize(columns));
    Scratch scratch;
    for (Index first = 0; first < r.cols; first += batch) {
      const ConstView some = r.column_range(first, std::min(batch, r.cols - first));
      if (some.cols == 1) {
        for_each_part(columns, [&](Index j) { result(first, j) = stored_dot(stored(at(columns, j)), some.data); });
      } else {
        const View interleaved = scratch.zero_block(batch, r.rows);
        copy(some.transposed(), interleaved);
        multiply_batch(interleaved, columns, view(result).row_range(first, some.cols));
      }
    }
    const MatrixXd sums = product(r.transposed(), roots_);
    for (Index j = 0; j < result.cols(); ++j) {
      for (Index k = 0; k < r.cols; ++k) result(k, j) -= stored_.shifts[at(columns, j)] * sums(k, 0);
    }
    return result;
  }

  void add_combination(View result, IndexSpan columns, ConstView w, double factor) const override {
    parallel_for(
        w.cols, threads_for(w.cols, nanoseconds(columns.size()) * to_double(w.cols)), [&](Index k, Index /*worker*/) {
          const MatrixXd sum =
              combine(w.rows, w.cols == 1, [&](Index j) { return std::pair(stored(at(columns, j)), w(j, k)); });
          add_scaled(result.column(k), factor, sum.data(), result.rows);
        });
  }

  [[nodiscard]] VectorXd correlate_and_combine(const VectorXd& r, const VectorXd& scales,
                                               VectorXd& gradient) const override {
    const double sum = dot(r, roots_);
    return combine(gradient.size(), true, [&](Index j) {
      const ColumnEntries column = stored(j);
      gradient[j] += stored_dot(column, r.data()) - column.shift * sum;
      return std::pair(column, scales[j] * gradient[j]);
    });
  }

  [[nodiscard]] MatrixXd cross(IndexSpan a, IndexSpan b) const override {
    MatrixXd result(std::ssize(a), std::ssize(b));
    const double weight = dot(roots_, roots_);
    Scratch scratch;
    const View spread = scratch.zero_block(batch, roots_.size());
    for (Index first = 0; first < result.rows(); first += batch) {
      const IndexSpan some = slice(a, first, batch);
      const auto set_spread = [&](double factor) {
        for (Index k = 0; k < std::ssize(some); ++k) {
          const ColumnEntries column = stored(at(some, k));
          for (Index e = 0; e < column.count; ++e) spread(k, column.rows[e]) = factor * column.values[e];
        }
      };
      set_spread(1);
      multiply_batch(spread, b, view(result).row_range(first, std::ssize(some)));
      set_spread(0);
    }
    for (Index j = 0; j < result.cols(); ++j) {
      for (Index i = 0; i < result.rows(); ++i) {
        const double left = stored_.shifts[at(a, i)];
        const double right = stored_.shifts[at(b, j)];
        result(i, j) += left * (right * weight - overlaps_[at(b, j)]) - right * overlaps_[at(a, i)];
      }
    }
    return result;
  }

  [[nodiscard]] MatrixXd row_gram() const override {
    const Index n = roots_.size();
    MatrixXd result = zeros(n, n);
    // With S stored and shifts m, A A' = S S' - u roots' - roots u', where u = S m - roots |m|^2 / 2.
    VectorXd u = filled(n, 0);
    add_scaled(u, -dot(stored_.shifts, stored_.shifts) / 2, roots_);
    for (Index j = 0; j < overlaps_.size(); ++j) {
      const ColumnEntries column = stored(j);
      for (Index e = 0; e < column.count; ++e) {
        u[column.rows[e]] += column.shift * column.values[e];
        for (Index f = 0; f < column.count; ++f)
          result(column.rows[f], column.rows[e]) += column.values[f] * column.values[e];
      }
    }
    for (Index j = 0; j < n; ++j) {
      add_scaled(&result(0, j), -roots_[j], u.data(), n);
      add_scaled(&result(0, j), -u[j], roots_.data(), n);
    }
    return result;
  }

  [[nodiscard]] ColumnEntries entries(Index column, Scratch& /*scratch*/) const override { return stored(column); }

  static double stored_dot(const ColumnEntries& column, const double* x) {
    if (column.rows == nullptr) return dot(column.values, x, column.count);
    double even = 0;
    double odd = 0;
    Index e = 0;
    for (; e + 1 < column.count; e += 2) {
      even += column.values[e] * x[column.rows[e]];
      odd += column.values[e + 1] * x[column.rows[e + 1]];
    }
    return even + odd + (e < column.count ? column.values[e] * x[column.rows[e]] : 0);
  }

 private:
  /// Vectors that share a pass over the entries: interleaved, each row of them is one cache line.
  static constexpr Index batch = 8;

  [[nodiscard]] ColumnEntries stored(Index j) const {
    const Index start = at(stored_.starts, j);
    return {stored_.rows.data() + start, stored_.values.data() + start, at(stored_.starts, j + 1) - start,
            stored_.shifts[j], overlaps_[j]};
  }

  /// A rough time for one pass over so many columns.
  [[nodiscard]] double nanoseconds(std::size_t columns) const {
    return to_double(std::ssize(stored_.values)) * static_cast<double>(columns) / to_double(overlaps_.size() + 1);
  }

  /// The sum over j of the column times the weight that `term(j)` gives.
  template <class Term>
  [[nodiscard]] MatrixXd combine(Index terms, bool may_cut, const Term& term) const {
    const double work = nanoseconds(to_size(terms));
    const Index chunks = may_cut && work > 20 * to_double(roots_.size()) ? 4 : 1;
    return sum_chunks(roots_.size(), 1, chunks, work, [&](Index chunk, View part, Scratch& /*scratch*/) {
      double shift = 0;
      for (Index j = terms * chunk / chunks; j < terms * (chunk + 1) / chunks; ++j) {
        const auto [column, weight] = term(j);
        if (weight == 0) continue;
        for (Index e = 0; e < column.count; ++e) part.data[column.rows[e]] += weight * column.values[e];
        shift += weight * column.shift;
      }
      add_scaled(part.data, -shift, roots_.data(), part.rows);
    });
  }

  /// Calls `body` with each position in `columns`, in parallel.
  template <class Body>
  void for_each_part(IndexSpan columns, const Body& body) const {
    constexpr Index parts = 64;
    const Index count = std::ssize(columns);
    parallel_for(parts, threads_for(parts, nanoseconds(columns.size())), [&](Index part, Index /*worker*/) {
      for (Index j = count * part / parts; j < count * (part + 1) / parts; ++j) body(j);
    });
  }

  /// result = interleaved S[:, columns], for as many rows as `result` has.
  void multiply_batch(ConstView interleaved, IndexSpan columns, View result) const {
    for_each_part(columns, [&](Index j) {
      std::array<double, batch> sums{};
      with_packs([column = stored(at(columns, j)), x = interleaved.data, to = sums.data()]<class P>() FOLDWISE_INLINE {
        P lanes[batch / P::width];  // NOLINT(*-avoid-c-arrays): must be plain to stay in registers
        FOLDWISE_UNROLL for (Index k = 0; k < batch / P::width; ++k) lanes[k] = P::all(0);
        for (Index e = 0; e < column.count; ++e) {
          FOLDWISE_UNROLL for (Index k = 0; k < batch / P::width; ++k) {
            lanes[k] =
                lanes[k].plus_product(P::all(column.values[e]), P::load(x + column.rows[e] * batch + k * P::width));
          }
        }
        FOLDWISE_UNROLL for (Index k = 0; k < batch / P::width; ++k) lanes[k].store(to + k * P::width);
      });
      std::copy_n(sums.begin(), result.rows, result.column(j));
    });
  }

  CompressedColumns stored_;
  VectorXd roots_;
  VectorXd overlaps_;
};

}  // namespace foldwise::detail
