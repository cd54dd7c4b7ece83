#pragma once

#include <foldwise/core/table.hpp>
#include <foldwise/core/types.hpp>
#include <functional>

namespace foldwise::detail {

/// What to call a search's candidates. It owns its data, and makes a candidate's text only when asked.
struct CandidateLabels {
  TextRow names;
  std::function<TextRow(Index)> of;
  TextRow edges;  ///< The names at whose edge the winner lies.
};

}  // namespace foldwise::detail
