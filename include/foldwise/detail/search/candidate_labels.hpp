#pragma once

#include <foldwise/detail/base/messages.hpp>
#include <functional>

namespace foldwise::detail {

using NumberFormat = std::string (*)(double);

inline std::string to_short_text(double value) { return to_text(value); }

/// What to call a search's candidates. It owns its data, and makes a candidate's text only when asked.
struct CandidateLabels {
  TextRow names;
  std::function<TextRow(Index, NumberFormat)> of;
  TextRow edges;                    ///< The names at whose edge the winner lies.
  std::vector<double> alphas = {};  ///< The candidates' alphas, unless they come from a `Grid` or have none.
};

}  // namespace foldwise::detail
