#pragma once

#include <foldwise/detail/base/random.hpp>
#include <foldwise/selection/partition.hpp>

namespace foldwise {
namespace detail {

/// A fraction of the rows, rounded up.
inline Index share_of_rows(std::string_view caller, std::string_view name, double fraction, Index rows) {
  if (!(fraction > 0 && fraction < 1)) reject(caller, name, " is ", fraction, "; it must be between 0 and 1");
  return share_rounded_up(fraction, rows);
}

/// The training rows, and then one set of rows for each of the `held_out` sizes. All ascend. Unshuffled, they are
/// consecutive.
inline std::vector<Indices> deal_rows(std::string_view caller, Index rows, std::initializer_list<Index> held_out,
                                      bool shuffle, std::uint64_t seed) {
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

}  // namespace detail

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
};

}  // namespace foldwise
