#pragma once

#include <array>
#include <foldwise/detail/search/folds.hpp>

namespace foldwise::detail {

/// The rows with any weight, cut into the fewest groups of which every training and test set is a union. For k-fold
/// the groups are the folds.
struct RowGroups {
  static constexpr Index most_groups = 128;

  std::vector<Indices> rows;   ///< By group.
  std::vector<Indices> train;  ///< The groups of each fold.
  std::vector<Indices> test;

  /// Empty if the groups would be too many, or a set repeats a row.
  static std::optional<RowGroups> of(const Dataset& data, const Folds& folds) {
    if (folds.count() > most_groups) return std::nullopt;
    Refiner refiner(data.rows());
    for (Index fold = 0; fold < folds.count(); ++fold) {
      if (!refiner.cut(folds.test(fold)) || (!folds.trains_on_rest(fold) && !refiner.cut(folds.train(fold))))
        return std::nullopt;
    }
    RowGroups groups;
    groups.rows.resize(refiner.sizes.size());
    for (Index g = 0; g < std::ssize(groups.rows); ++g) at(groups.rows, g).reserve(to_size(at(refiner.sizes, g)));
    for (Index row = 0; row < data.rows(); ++row) {
      if (data.weight(row) > 0) at(groups.rows, at(refiner.group_of, row)).push_back(row);
    }
    for (Index fold = 0; fold < folds.count(); ++fold) {
      groups.test.push_back(refiner.groups(folds.test(fold), true));
      groups.train.push_back(folds.trains_on_rest(fold) ? refiner.groups(folds.test(fold), false)
                                                        : refiner.groups(folds.train(fold), true));
    }
    return groups;
  }

 private:
  struct Refiner {
    explicit Refiner(Index rows) : group_of(to_size(rows), 0), sizes{rows} {}

    /// Splits each group that lies only partly in `set`.
    bool cut(IndexSpan set) {
      std::vector<bool> seen(group_of.size(), false);
      Indices inside(sizes.size(), 0);
      for (const Index row : set) {
        if (at(seen, row)) return false;
        at(seen, row) = true;
        ++at(inside, at(group_of, row));
      }
      Indices moved_to = consecutive(std::ssize(inside));
      for (Index g = 0; g < std::ssize(inside); ++g) {
        if (at(inside, g) == 0 || at(inside, g) == at(sizes, g)) continue;
        at(moved_to, g) = std::ssize(sizes);
        at(sizes, g) -= at(inside, g);
        sizes.push_back(at(inside, g));
      }
      if (std::ssize(sizes) > most_groups) return false;
      for (const Index row : set) at(group_of, row) = static_cast<std::uint8_t>(at(moved_to, at(group_of, row)));
      return true;
    }

    /// The groups that are inside `set`, or those outside it.
    [[nodiscard]] Indices groups(IndexSpan set, bool inside) const {
      std::array<bool, most_groups> is_inside{};
      for (const Index row : set) at(is_inside, at(group_of, row)) = true;
      Indices result = consecutive(std::ssize(sizes));
      erase_where(result, [&](Index g) { return at(is_inside, g) != inside; });
      return result;
    }

    std::vector<std::uint8_t> group_of;
    Indices sizes;
  };
};

}  // namespace foldwise::detail
