#pragma once

#include <foldwise/core/types.hpp>
#include <optional>
#include <string>

namespace foldwise {

/// What a column of a file holds. `docs/csv.md` gives the rule for each kind.
enum class ColumnKind { empty, tick_box, constant, date, counter, identifier, number_with_unit, number, category };

/// What `Table::profile` finds out about a column.
struct ColumnProfile {
  ColumnKind kind = ColumnKind::empty;
  /// The kind in words, such as "it holds dates".
  std::string description = {};
  /// Whether a model should take columns of this kind.
  bool is_feature = false;
  /// The sign on a `number_with_unit`, such as "%".
  std::string unit = {};
  /// A number that is repeated far from all the others, and so may stand for a missing value.
  std::optional<double> suspected_marker = std::nullopt;
};

}  // namespace foldwise
