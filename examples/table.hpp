#pragma once

#include <iomanip>
#include <iostream>

/// Prints one row of a table: a label on the left, then right-aligned cells in the current format of std::cout.
void print_row(const auto& label, const auto&... cells) {
  std::cout << "  " << std::left << std::setw(12) << label << std::right;
  ((std::cout << std::setw(15) << cells), ...);
  std::cout << '\n';
}
