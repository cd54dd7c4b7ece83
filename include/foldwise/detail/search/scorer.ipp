#pragma once

#include <foldwise/detail/search/scorer.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY void Scorer::check_fold_size(std::string_view caller, Index rows) const {
  if (rows > 1 || !traits_.needs_several_rows) return;
  reject(caller, traits_.name, " means nothing on a fold of one row; use ",
         traits_.ranks_rows ? "StratifiedKFold, or log_loss" : join({"pooled(", traits_.name, ")"}));
}

}  // namespace foldwise::detail
