#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/base/parallel_for.hpp>
#include <foldwise/detail/data/fit_operations.hpp>
#include <foldwise/detail/fitting/prediction.hpp>
#include <foldwise/detail/kernels/simd.hpp>

namespace foldwise::detail {

/// result += (X - centre) w, for an X whose rows or columns are contiguous.
inline void add_centred_product(double* result, ConstView x, const double* centre, const double* w) {
  if (x.row_step != 1) {
    for (Index i = 0; i < x.rows; ++i) {
      result[i] += sum_packs(x.cols, [=, row = &x(i, 0)]<class P>(const P& sum, Index j) FOLDWISE_INLINE {
        return sum.plus_product(P::load(row + j) - P::load(centre + j), P::load(w + j));
      });
    }
    return;
  }
  constexpr Index streams = 4;
  for (Index first = 0; first < x.cols; first += streams) {
    for_each_pack(x.rows, [=, count = std::min(streams, x.cols - first)]<class P>(Index i) FOLDWISE_INLINE {
      P sum = P::load(result + i);
      for (Index j = first; j < first + count; ++j)
        sum = sum.plus_product(P::load(x.column(j) + i) - P::all(centre[j]), P::all(w[j]));
      sum.store(result + i);
    });
  }
}

/// One dense function of every row.
inline void evaluate_dense(const LinearFits& fits, const Dataset& data, double* result) {
  const ConstView x = data.in_place();
  const bool in_place = x.data != nullptr && (x.row_step == 1 || x.col_step == 1);
  const Index p = data.features();
  const Index height = in_place ? 2048 : (data.x->is_row_major() || data.feature_map != nullptr ? 64 : 1024);
  const Index width = in_place ? p : 16384 / height;
  const Index blocks = divide_up(data.rows(), height);
  const Index threads = threads_for(blocks, to_double(data.rows()) * to_double(p) / 2);
  std::vector<Scratch> scratch(to_size(threads));
  parallel_for(blocks, threads, [&](Index index, Index worker) {
    const Index first_row = index * height;
    const Index rows = std::min(height, data.rows() - first_row);
    const Indices chosen = consecutive(in_place ? 0 : rows, first_row);
    std::fill_n(result + first_row, rows, 0.0);
    for (Index first = 0; first < p; first += width) {
      ConstView part = in_place ? x.row_range(first_row, rows) : ConstView{};
      if (!in_place) {
        const View block = at(scratch, worker).block(rows, std::min(width, p - first));
        data.read(chosen, slice(fits.features, first, width), block);
        part = block;
      }
      add_centred_product(result + first_row, part, &fits.centre[first], &fits.coefficients(first, 0));
    }
    for (Index i = first_row; i < first_row + rows; ++i) result[i] += fits.levels[0];
  });
}

FOLDWISE_ENTRY void predict_into(const LinearFits& fits, const Dataset& data, View result) {
  if (data.sparse() != nullptr || !data.shows_bad_inputs()) data.check_inputs();
  if (!data.is_sparse() && fits.size() == 1) {
    evaluate_dense(fits, data, result.data);
  } else if (data.is_banded()) {
    // The non-zeros of a few thousand rows at a time stay in the cache.
    const Index height = std::max<Index>(8192, data.features());
    const Index blocks = divide_up(data.rows(), height);
    parallel_for(blocks, threads_for(blocks, 2 * to_double(data.nonzeros())), [&](Index block, Index /*worker*/) {
      const Indices rows = consecutive(std::min(height, data.rows() - block * height), block * height);
      copy(view(evaluate(fits, data, rows)), result.row_range(rows.front(), std::ssize(rows)));
    });
  } else {
    copy(view(evaluate(fits, data, consecutive(data.rows()))), result);
  }
  for (Index k = 0; k < result.cols; ++k) {
    if (all_finite(result.column(k), result.rows)) continue;
    data.check_inputs();
    reject(data.caller, "X is so large that a prediction overflows");
  }
}

FOLDWISE_ENTRY MatrixXd transformed_features(const Dataset& data, Callback<void(Index, double*, Index)> adjust) {
  const Index p = data.features();
  check_memory(data.caller, join({"the ", p, " columns"}), bytes_of(data.rows(), p), data.memory_limit);
  MatrixXd result = allocate(data.rows(), p);
  // Threads take whole columns, so that they do not compete to fault in the same pages, unless the input goes by rows.
  const bool by_rows = data.x->is_row_major() || data.feature_map != nullptr;
  const Index height = by_rows ? 256 : 8192;
  const Index width = by_rows ? 1024 : std::max<Index>(1, 262144 / (data.rows() + 1));
  const Index bands = by_rows || width == 1 ? divide_up(data.rows(), 64 * height) : 1;
  const Index tasks = bands * divide_up(p, width);
  parallel_for(tasks, threads_for(tasks, to_double(result.size())), [&](Index task, Index /*worker*/) {
    const Indices columns = consecutive(std::min(width, p - task / bands * width), task / bands * width);
    const Index last = data.rows() * (task % bands + 1) / bands;
    for (Index first = data.rows() * (task % bands) / bands; first < last; first += height) {
      const View block =
          view(result).block(first, columns.front(), std::min(height, last - first), std::ssize(columns));
      data.read(consecutive(block.rows, first), columns, block);
      for (Index j = 0; j < block.cols; ++j) {
        adjust(at(columns, j), block.column(j), block.rows);
        if (all_finite(block.column(j), block.rows)) continue;
        if (data.may_have_missing &&
            std::none_of(block.column(j), block.column(j) + block.rows, [](double x) { return is_infinite(x); }))
          continue;
        data.check_inputs(data.may_have_missing ? Allowed::missing : Allowed::finite);
        reject(data.caller, "X is so large that column ", at(columns, j), " of the result overflows");
      }
    }
  });
  return result;
}

}  // namespace foldwise::detail
