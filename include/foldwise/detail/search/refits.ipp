#include <foldwise/detail/base/parallel_for.hpp>
#include <foldwise/detail/search/refits.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY MatrixXd copy_rows(const Dataset& data, IndexSpan rows) {
  MatrixXd result = allocate(std::ssize(rows), data.features());
  const Index width = data.x->is_row_major() ? 256 : 4;
  const Index strips = divide_up(result.cols(), width);
  parallel_for(strips, threads_for(strips, to_double(result.size())), [&](Index strip, Index /*worker*/) {
    const View block = view(result).column_range(strip * width, std::min(width, result.cols() - strip * width));
    data.read(rows, consecutive(block.cols, strip * width), block);
  });
  return result;
}

FOLDWISE_ENTRY Index copies_within_memory(const Dataset& data) {
  const double bytes = bytes_of(data.stored_values() + 1, 1);
  check_memory(data.caller, "a copy of the rows for each fit", bytes, data.memory_limit);
  return static_cast<Index>(std::min(static_cast<double>(data.memory_limit) / bytes, 1e6));
}

FOLDWISE_ENTRY MatrixXd checked_output(std::string_view caller, std::string_view call, MatrixXd values, Index rows,
                                       Index columns) {
  check_result(caller, call, values, rows, columns);
  if (!all_finite(values.data(), values.size())) check_finite(caller, call, values);
  return values;
}

FOLDWISE_ENTRY void for_each_fold_copy(const Scoreboard& board, IndexSpan all, bool may_cut_candidates,
                                       bool thread_safe, Callback<void(Index, IndexSpan)> body) {
  const Dataset& data = board.data();
  const Index candidates = std::ssize(all);
  const Index fit_in_memory = copies_within_memory(data);
  const Index folds = board.folds().count();
  const Index parts =
      may_cut_candidates && thread_safe ? std::min(candidates, divide_up(4 * ThreadBudget::current(), folds)) : 1;
  const Index tasks = folds * parts;
  const double per_element = 50 + to_double(std::min(data.rows(), data.features()));
  const double nanoseconds =
      to_double(data.stored_values()) * per_element * to_double(candidates) * to_double(folds) / 4;
  const Index threads = thread_safe ? std::min(threads_for(tasks, nanoseconds), fit_in_memory) : 1;
  parallel_for(tasks, threads, [&](Index task, Index /*worker*/) {
    const Index first = candidates * (task % parts) / parts;
    body(task / parts, slice(all, first, candidates * (task % parts + 1) / parts - first));
  });
}

}  // namespace foldwise::detail
