#pragma once

#include <foldwise/detail/base/random.hpp>
#include <foldwise/detail/data/dataset.hpp>

namespace foldwise::detail {

/// One bootstrap sample.
struct Bag {
  Indices rows;      ///< Ascending, with repeats.
  VectorXd weights;  ///< Of `rows`; empty if the data have none.
  Indices left_out;  ///< The rows with any weight that were not drawn.
};

/// Draws the rows that have any weight, evenly and with replacement. Each brings its weight along.
class Bootstrap {
 public:
  /// Borrows the data.
  Bootstrap(const Dataset& data, double fraction)
      : data_(data), rows_(data.weighted(consecutive(data.rows()))), draws_(share_of(std::ssize(rows_), fraction)) {}

  /// Rounded, and at least one if there are any.
  static Index share_of(Index count, double fraction) {
    return std::min(count, std::max<Index>(1, std::llround(fraction * to_double(count))));
  }

  /// The rows with any weight.
  [[nodiscard]] const Indices& rows() const { return rows_; }

  [[nodiscard]] Bag draw(Random& random) const {
    Indices times(to_size(data_.rows()), 0);
    for (Index k = 0; k < draws_; ++k) ++at(times, at(rows_, random.below(std::ssize(rows_))));
    Bag bag;
    for (const Index row : rows_) {
      const Index count = at(times, row);
      if (count == 0) bag.left_out.push_back(row);
      bag.rows.insert(bag.rows.end(), to_size(count), row);
    }
    if (data_.weights != nullptr) bag.weights = data_.weights_of(bag.rows);

    return bag;
  }

  /// Draws again until the sample has two classes, since a classifier cannot be fitted on one.
  [[nodiscard]] Bag draw_mixed(Random& random) const {
    constexpr int attempts = 1000;
    for (int attempt = 0; attempt < attempts; ++attempt) {
      Bag bag = draw(random);
      const auto differs = [&](Index row) { return data_.y(row, 0) != data_.y(bag.rows.front(), 0); };
      if (std::any_of(bag.rows.begin(), bag.rows.end(), differs)) return bag;
    }
    reject(data_.caller, "each of ", attempts, " samples of ", draws_,
           " rows had only one class; raise sample_fraction");
  }

 private:
  const Dataset& data_;
  Indices rows_;
  Index draws_;
};

}  // namespace foldwise::detail
