#pragma once

#include <foldwise/detail/base/random.hpp>
#include <foldwise/detail/data/dataset.hpp>

namespace foldwise::detail {

/// One bootstrap sample.
struct Bag {
  Indices rows;      ///< Ascending, with repeats.
  VectorXd weights;  ///< The weights of `rows`; empty if the data have none.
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

  [[nodiscard]] Bag draw(Random& random) const;

  /// Draws again until the sample has two classes, since a classifier cannot be fitted on one.
  [[nodiscard]] Bag draw_mixed(Random& random) const;

 private:
  const Dataset& data_;
  Indices rows_;
  Index draws_;
};

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/ensemble/bootstrap.ipp>
#endif
