#include <foldwise/detail/search/folds.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY Folds Folds::of_copies(const Indices& original_of) const {
  std::vector<Indices> copies(to_size(rows_));
  for (Index row = 0; row < std::ssize(original_of); ++row) at(copies, at(original_of, row)).push_back(row);
  const auto append_copies = [&](IndexSpan originals, Indices& rows) {
    for (const Index row : originals) rows.insert(rows.end(), at(copies, row).begin(), at(copies, row).end());
  };
  Folds result = *this;
  result.rows_ = std::ssize(original_of);
  result.relations_ = relations_.for_rows(original_of);
  result.tested_.clear();
  for (Index fold = 0; fold < count(); ++fold) {
    append_copies(test(fold), result.tested_);
    at(result.starts_, fold + 1) = std::ssize(result.tested_);
    if (trains_on_rest(fold)) continue;
    Indices rows;
    append_copies(train(fold), rows);
    at(result.trained_, fold) = Trained::of(rows);
  }
  return result;
}

FOLDWISE_ENTRY Indices Folds::train(Index fold) const {
  if (!trains_on_rest(fold)) {
    const Trained& trained = at(trained_, fold);
    return trained.listed.empty() ? consecutive(trained.size, trained.first) : trained.listed;
  }
  Indices rows = consecutive(rows_);
  for (const Index row : test(fold)) at(rows, row) = -1;
  std::erase(rows, -1);
  return rows;
}

FOLDWISE_ENTRY bool Folds::tests_no_row_twice() const {
  Indices times(to_size(rows_), 0);
  return std::none_of(tested_.begin(), tested_.end(), [&](Index row) { return at(times, row)++ > 0; });
}

FOLDWISE_ENTRY void Folds::assign(const Partition& partition) {
  const Indices& fold_of_row = partition.fold_of_row();
  const Index folds = std::ssize(partition);
  if (std::ssize(fold_of_row) != rows_)
    reject(caller_, "the splitter gave folds for ", fold_of_row.size(), " rows, but there are ", rows_);
  if (folds < 1 || folds > rows_) reject(caller_, "the splitter made ", folds, " folds of ", rows_, " rows");
  starts_.assign(to_size(folds + 1), 0);
  for (const Index fold : fold_of_row) {
    if (fold < Partition::untested || fold >= folds)
      reject(caller_, "the splitter put a row in fold ", fold, " of ", folds);
    if (fold >= 0) ++at(starts_, fold + 1);
  }
  for (Index fold = 0; fold < folds; ++fold) {
    if (start(fold + 1) == 0) reject(caller_, "split ", fold, " has no test rows");
    if (start(fold + 1) == rows_) reject(caller_, "split ", fold, " has no training rows");
    at(starts_, fold + 1) += start(fold);
  }
  tested_.resize(to_size(starts_.back()));
  Indices ends = starts_;
  for (Index row = 0; row < rows_; ++row) {
    if (at(fold_of_row, row) >= 0) at(tested_, at(ends, at(fold_of_row, row))++) = row;
  }
}

FOLDWISE_ENTRY void Folds::add(const Split& split, std::uint64_t memory_limit) {
  const Index fold = count();
  for (const Indices* rows : {&split.train, &split.test}) {
    const char* name = rows == &split.train ? "training" : "test";
    if (rows->empty()) reject(caller_, "split ", fold, " has no ", name, " rows");
    for (const Index row : *rows) {
      if (row < 0 || row >= rows_)
        reject(caller_, "split ", fold, " has the ", name, " row ", row, ", but there are ", rows_, " rows");
    }
  }
  check_memory(caller_, "the splits", bytes_of(std::ssize(tested_) + stored_training_rows_, 1), memory_limit);
  tested_.insert(tested_.end(), split.test.begin(), split.test.end());
  starts_.push_back(std::ssize(tested_));
  trained_.emplace_back();
  if (std::ssize(split.train) == train_size(fold) && split.train == train(fold)) return;
  all_train_on_rest_ = false;
  trained_.back() = Trained::of(split.train);
  stored_training_rows_ += std::ssize(trained_.back().listed);
}

}  // namespace foldwise::detail
