#pragma once

#include <foldwise/detail/base/messages.hpp>
#include <foldwise/detail/base/parallel_for.hpp>
#include <foldwise/detail/data/banded_moments.hpp>
#include <foldwise/detail/data/dataset.hpp>

// The pass over the data that makes summaries.
namespace foldwise::detail {

/// Summarises several groups of weighted rows at once. Each task takes the same share of the rows of a batch of
/// groups, so shuffled folds are gathered from one stretch of X while it is in cache. The tasks depend on the shapes
/// alone and are merged in order, so the bits do not depend on the threads.
template <class Scatter>
class Summariser {
 public:
  static std::vector<Summary<Scatter>> run(const Dataset& data, std::span<const IndexSpan> groups, IndexSpan columns) {
    if constexpr (std::same_as<Scatter, CrossProducts>) {
      if (data.is_sparse() && std::ssize(columns) == data.columns() && data.layout().is_sparse)
        return banded_moments(data, groups);
    }
    return Summariser(data, groups, columns).run();
  }

 private:
  static constexpr Index chunk_elements = 1 << 17;
  static constexpr Index batch_elements = 1 << 18;

  struct Workspace {
    std::vector<Summary<Scatter>> partial;
    Indices rows;
    Scratch block;
  };

  Summariser(const Dataset& data, std::span<const IndexSpan> groups, IndexSpan columns)
      : data_(data), groups_(groups), columns_(columns), width_(std::ssize(columns)) {
    for (const IndexSpan group : groups) rows_ += std::ssize(group);
    const Index count = std::ssize(groups);
    const Index size = std::max<Index>(1, Scatter::size(width_));
    // Each batch reads most cache lines of X, so very many groups get larger ones.
    const Index leeway = count > 16 && size <= batch_elements / 4 ? 4 : 1;
    batches_ = divide_up(count, std::clamp<Index>(leeway * batch_elements / size, 1, leeway > 1 ? 32 : 16));
    const Index least_rows = std::max(Scatter::least_rows(width_) * count, chunk_elements / (width_ + 1));
    // A large summary is not worth a copy per thread: its products are parallel by themselves.
    ranges_ = size > batch_elements ? 1 : std::clamp<Index>(rows_ / least_rows, 1, divide_up(64, batches_));
    if (ranges_ > 1) ranges_ += ranges_ % 2;
  }

  std::vector<Summary<Scatter>> run() {
    std::vector<Summary<Scatter>> totals;
    totals.reserve(groups_.size());
    while (totals.size() < groups_.size()) totals.emplace_back(width_);
    const Index tasks = ranges_ * batches_;
    const Index threads = threads_for(tasks, to_double(rows_) * Scatter::nanoseconds_per_row(width_));
    std::vector<Workspace> workspaces(to_size(threads));
    parallel_for_in_order(
        tasks, threads,
        [&](Index task, Index worker) {
          data_.poll();
          Workspace& workspace = at(workspaces, worker);
          const auto [first, count] = batch_of(task);
          if (ranges_ == 1) return summarise(task, &at(totals, first), workspace);
          for (Summary<Scatter>& summary : workspace.partial) summary.clear();
          while (std::ssize(workspace.partial) < count) workspace.partial.emplace_back(width_);
          summarise(task, workspace.partial.data(), workspace);
        },
        [&](Index task, Index worker) {
          const auto [first, count] = batch_of(task);
          for (Index g = 0; ranges_ > 1 && g < count; ++g)
            at(totals, first + g).merge(at(at(workspaces, worker).partial, g));
        });
    return totals;
  }

  /// The first group of a task, and their number.
  [[nodiscard]] std::pair<Index, Index> batch_of(Index task) const {
    const Index first = std::ssize(groups_) * (task % batches_) / batches_;
    return {first, std::ssize(groups_) * (task % batches_ + 1) / batches_ - first};
  }

  void summarise(Index task, Summary<Scatter>* summaries, Workspace& workspace) const {
    const auto [first, count] = batch_of(task);
    const auto rows_of = [&](Index g) { return share_of(at(groups_, first + g), task / batches_, ranges_); };
    Index rows = 0;
    for (Index g = 0; g < count; ++g) rows += std::ssize(rows_of(g));
    const Index rows_per_group = std::clamp<Index>(chunk_elements / (width_ + 1) / count / 2, 256, 1024);
    const Index chunks = divide_up(rows, (Scatter::size(width_) > batch_elements ? 768 : rows_per_group) * count);
    for (Index chunk = 0; chunk < chunks; ++chunk) {
      workspace.rows.clear();
      for (Index g = 0; g < count; ++g) {
        const IndexSpan some = share_of(rows_of(g), chunk, chunks);
        workspace.rows.insert(workspace.rows.end(), some.begin(), some.end());
      }
      const View block = workspace.block.block(std::ssize(workspace.rows), width_);
      data_.read(workspace.rows, columns_, block);
      const VectorXd weights = data_.weights_of(workspace.rows);
      const VectorXd roots = data_.roots_of(workspace.rows);
      for (Index g = 0, start = 0; g < count; ++g) {
        const Index height = std::ssize(share_of(rows_of(g), chunk, chunks));
        summaries[g].add_rows(block.row_range(start, height), weights.data() + start, roots.data() + start);
        start += height;
      }
    }
  }

  const Dataset& data_;
  std::span<const IndexSpan> groups_;
  IndexSpan columns_;
  Index width_;
  Index rows_ = 0;
  Index batches_ = 1;
  Index ranges_ = 1;
};

template <class Scatter>
Summary<Scatter> summarise(const Dataset& data, IndexSpan rows, IndexSpan columns) {
  return std::move(Summariser<Scatter>::run(data, {&rows, 1}, columns).front());
}

/// The mean and sum of squares of every column. Wide data is taken in strips of columns.
inline SquareSummary summarise_columns(const Dataset& data, IndexSpan rows) {
  SquareSummary result = data.is_banded() ? banded_squares(data, rows) : SquareSummary(data.columns());
  const auto place = [&](const SquareSummary& part, IndexSpan columns, bool is_first) {
    for (Index k = 0; k < part.columns(); ++k) {
      result.centre.origin[at(columns, k)] = part.centre.origin[k];
      result.centre.offset[at(columns, k)] = part.centre.offset[k];
      result.scatter.values[at(columns, k)] = part.scatter.values[k];
    }
    if (!is_first) return;
    result.centre.rows = part.centre.rows;
    result.centre.weight = part.centre.weight;
    result.centre.heaviest = part.centre.heaviest;
  };
  Indices dense = data.is_banded() ? data.layout().dense : consecutive(data.is_sparse() ? 0 : data.features());
  for (Index t = 0; t < data.targets(); ++t) dense.push_back(data.features() + t);
  const Index count = std::ssize(dense);
  const Index width =
      data.x->is_row_major() || data.feature_map != nullptr ? 256 : std::max<Index>(16, 32768 / (std::ssize(rows) + 1));
  const Index strips = std::max<Index>(1, divide_up(count, width));
  parallel_for(strips, threads_for(strips, to_double(count) * to_double(std::ssize(rows))),
               [&](Index strip, Index /*worker*/) {
                 const IndexSpan columns = slice(dense, strip * width, width);
                 place(summarise<Squares>(data, rows, columns), columns, strip == 0);
               });
  if (data.sparse() != nullptr)
    place(data.sparse()->summarise(rows, data.weights_of(rows)), consecutive(data.features()), true);
  return result;
}

inline constexpr double largest_value = 1e140;

inline std::string column_name(const Dataset& data, Index column) {
  return column < data.features() ? join({"feature ", column}) : "y";
}

/// `spread` is the root of a column's sum of squares about its mean. A value of X that is not finite shows here too.
inline void check_not_too_large(const Dataset& data, Index column, double spread, double mean) {
  if (spread < largest_value && std::abs(mean) < largest_value) return;
  data.check_inputs();
  if (is_nan(mean) && data.feature_map != nullptr)
    reject(data.caller, column_name(data, column), " is not finite after the pipeline's steps");
  reject(data.caller, column_name(data, column),
         " is too large for its squares to stay finite; values, times the roots of their weights, must be below ",
         largest_value);
}

/// Throws unless the squares of each column's values, and of their differences, are far from both ends of the range
/// of doubles.
inline void check_range(const Dataset& data, const SquareSummary& summary, Index first_column = 0) {
  for (Index j = 0; j < summary.columns(); ++j) {
    const double spread = std::sqrt(summary.scatter.values[j]);
    const double mean = std::abs(summary.centre.mean(j));
    check_not_too_large(data, first_column + j, spread, mean);
    const double size =
        std::max({spread, mean, std::abs(summary.centre.origin[j]), std::abs(summary.centre.offset[j])});
    if (size > 0 && spread < 1 / largest_value && size * epsilon < 1 / largest_value) {
      reject(data.caller, column_name(data, first_column + j),
             " is too small; unless it is all zero, its values must vary by more than ", 1 / largest_value);
    }
  }
}

}  // namespace foldwise::detail
