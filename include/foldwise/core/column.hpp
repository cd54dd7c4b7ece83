#pragma once

#include <string>
#include <vector>

namespace foldwise {

/// A column of a table: numeric if it has no levels, and otherwise a category.
struct Column {
  std::string name = {};
  std::vector<std::string> levels = {};

  friend bool operator==(const Column&, const Column&) = default;
};

}  // namespace foldwise
