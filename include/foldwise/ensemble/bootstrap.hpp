#pragma once

#include <foldwise/core/random.hpp>
#include <foldwise/numerics/dataset.hpp>

namespace foldwise::detail {

/// One bootstrap sample.
struct Bag {
  Indices rows;      ///< Ascending, with repeats.
  VectorXd weights;  ///< Of `rows`; empty if the data have none.
  Indices left_out;  ///< The rows with any weight that were not drawn.
};

/// Draws rows with replacement. A row holds one ticket, or none at weight 0, and brings its weight along. Weights that
/// are small whole numbers stand for repeated rows, so they are the numbers of tickets instead, and give the samples
/// that the repeated rows would.
class Bootstrap {
 public:
  /// Past this mean, a sample would hold every row at nearly its own weight, and all members would be alike.
  static constexpr double greatest_mean_count = 16;

  /// Borrows the data.
  Bootstrap(const Dataset& data, double fraction) : data_(data), rows_(data.weighted(consecutive(data.rows()))) {
    const VectorXd* weights = data.weights;
    are_counts_ = weights != nullptr && sum_of(*weights) <= greatest_mean_count * to_double(std::ssize(rows_)) &&
                  std::all_of(weights->begin(), weights->end(), [](double w) { return w == std::floor(w); });
    for (const Index row : rows_)
      tickets_.insert(tickets_.end(), are_counts_ ? static_cast<std::size_t>(data.weight(row)) : 1, row);
    draws_ = share_of(std::ssize(tickets_), fraction);
  }

  /// Rounded, and at least one if there are any.
  static Index share_of(Index count, double fraction) {
    return std::min(count, std::max<Index>(1, std::llround(fraction * to_double(count))));
  }

  /// The rows with any weight.
  [[nodiscard]] const Indices& rows() const { return rows_; }

  [[nodiscard]] Bag draw(Random& random) const {
    Indices times(to_size(data_.rows()), 0);
    for (Index k = 0; k < draws_; ++k) ++at(times, at(tickets_, random.below(std::ssize(tickets_))));
    Bag bag;
    for (const Index row : rows_) {
      const Index count = at(times, row);
      if (count == 0) bag.left_out.push_back(row);
      bag.rows.insert(bag.rows.end(), to_size(are_counts_ ? std::min<Index>(count, 1) : count), row);
    }
    if (data_.weights != nullptr) bag.weights = data_.weights_of(bag.rows);
    for (Index k = 0; k < bag.weights.size() && are_counts_; ++k)
      bag.weights[k] = to_double(at(times, at(bag.rows, k)));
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
  Indices tickets_;
  Index draws_ = 0;
  bool are_counts_ = false;
};

}  // namespace foldwise::detail
