#pragma once

#include <foldwise/detail/search/dealing.hpp>

namespace foldwise {

/// One split. Unshuffled, the last rows are tested.
struct Holdout {
  double test_fraction = 0.25;
  bool shuffle = true;
  std::uint64_t seed = 0;

  template <DenseData Y>
  [[nodiscard]] std::vector<Split> split(const Y& y) const {
    constexpr const char* caller = "Holdout::split";
    const Index rows = detail::samples_in(y);
    auto parts = detail::deal_rows(caller, rows, {detail::share_of_rows(caller, "test_fraction", test_fraction, rows)},
                                   shuffle, seed);
    std::vector<Split> splits;
    splits.push_back({std::move(parts[0]), std::move(parts[1])});
    return splits;
  }

  static constexpr bool thread_safe = true;
};

}  // namespace foldwise
