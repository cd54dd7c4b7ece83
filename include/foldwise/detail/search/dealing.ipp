#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/base/classes.hpp>
#include <foldwise/detail/base/random.hpp>
#include <foldwise/detail/search/dealing.hpp>
#include <foldwise/selection/split_sequence.hpp>
#include <numeric>

namespace foldwise::detail {

FOLDWISE_ENTRY Index share_of_rows(std::string_view caller, std::string_view name, double fraction, Index rows) {
  if (!(fraction > 0 && fraction < 1)) reject(caller, name, " is ", fraction, "; it must be between 0 and 1");
  return share_rounded_up(fraction, rows);
}

FOLDWISE_ENTRY std::vector<Indices> deal_rows(std::string_view caller, Index rows,
                                              std::initializer_list<Index> held_out, bool shuffle, std::uint64_t seed) {
  const Index training = rows - std::accumulate(held_out.begin(), held_out.end(), Index{0});
  if (training < 1)
    reject(caller, "the fraction held out takes ", rows - training, " of ", rows,
           " rows, which leaves none to train on");
  Indices part_of_row(to_size(training), 0);
  Index part = 0;
  for (const Index size : held_out) part_of_row.insert(part_of_row.end(), to_size(size), ++part);
  if (shuffle) Random(seed).shuffle(part_of_row);
  std::vector<Indices> parts(held_out.size() + 1);
  for (Index row = 0; row < rows; ++row) at(parts, at(part_of_row, row)).push_back(row);
  return parts;
}

FOLDWISE_ENTRY void check_folds(std::string_view caller, Index folds, Index rows) {
  check_at_least(caller, "folds", folds, 2);
  if (folds > rows) reject(caller, "folds is ", folds, " but there are only ", rows, " rows");
}

FOLDWISE_ENTRY Partition deal_folds(Index rows, Index folds, bool shuffle, std::uint64_t seed) {
  Indices fold_of_row;
  fold_of_row.reserve(to_size(rows));
  for (Index fold = 0; fold < folds; ++fold)
    fold_of_row.insert(fold_of_row.end(), to_size(rows / folds + (fold < rows % folds ? 1 : 0)), fold);
  if (shuffle) Random(seed).shuffle(fold_of_row);
  return {std::move(fold_of_row), folds};
}

FOLDWISE_ENTRY Index checked_split_count(std::string_view caller, double count) {
  if (count < 1 || count > SplitSequence::most)
    reject(caller, "that makes ", to_text(count, 15), " splits; there must be from 1 to ", SplitSequence::most);
  return static_cast<Index>(count);
}

FOLDWISE_ENTRY std::vector<Indices> rows_by_class(std::string_view caller, const VectorXd& y) {
  const Classes classes(caller, "y", as_span(y));
  std::vector<Indices> rows(to_size(classes.size()));
  for (Index i = 0; i < y.size(); ++i) at(rows, classes.find(y[i])).push_back(i);

  return rows;
}

}  // namespace foldwise::detail
