#pragma once

#include <array>
#include <foldwise/core/progress.hpp>
#include <ostream>

namespace foldwise {

/// Which candidate a search chooses. Under both rules, ties go to the simpler candidate and then to the earlier.
enum class Selection : std::uint8_t {
  best,                ///< The best mean score.
  one_standard_error,  ///< The simplest whose mean is within one standard error of the best.
};

/// How the scores were computed. All give the scores of plain refits.
enum class Method : std::uint8_t {
  refits,     ///< One fit per candidate and fold.
  paths,      ///< One pass over each fold's rows, for all candidates that differ only in alpha.
  moments,    ///< One pass over the data, whose moments are merged for each fold.
  leverages,  ///< A leave-one-out formula.
};

inline std::ostream& operator<<(std::ostream& stream, Method method) {
  constexpr std::array names{"refits", "paths", "moments", "leverages"};
  return stream << names.at(static_cast<std::size_t>(method));
}

struct Options {
  /// One per row; empty for none. They reach the transformers, the fit, the score and the average over folds.
  Numbers weights = {};
  Selection selection = Selection::best;
  /// Makes `cross_validate` keep each fold's model.
  bool keep_models = false;
  /// In bytes. Past it, a leaner method is taken or the call is refused.
  std::uint64_t memory_limit = default_memory_limit;
  /// Called on the calling thread: at the start, now and then, and at the end. Returning false throws `Cancelled`.
  ProgressCallback progress = {};
};

}  // namespace foldwise
