#pragma once

#include <foldwise/detail/base/random.hpp>
#include <foldwise/detail/search/folds.hpp>
#include <foldwise/selection/split_sequence.hpp>
#include <numeric>

namespace foldwise::detail {

/// Orders each fold's training rows, so that its first so many are a fair sample and the samples are nested. Rows of no
/// weight are left out. All folds follow one order, which takes a row from each stratum in turn. If the strata are the
/// test folds, the subsets are then unions of few blocks, and one pass over the data serves them all.
class NestedSubsets {
 public:
  /// With `by_class`, the strata are the classes of y, and every subset that is large enough has them all.
  NestedSubsets(const Dataset& data, const Folds& folds, bool by_class, bool shuffle, std::uint64_t seed)
      : data_(data), folds_(folds) {
    Indices order = consecutive(data.rows());
    if (shuffle) Random(seed).shuffle(order);
    if (by_class) {
      classes_ = classes_in(data);
      if (shuffle) order = in_proportion(order);
    } else if (shuffle && folds.tests_each_row_once()) {
      order = by_turns(order);
    }
    place_of_row_.resize(order.size());
    for (Index place = 0; place < std::ssize(order); ++place) at(place_of_row_, at(order, place)) = place;
    for (Index fold = 0; fold < folds.count(); ++fold)
      largest_ = std::min(largest_, std::ssize(data.weighted(folds.train(fold))));
    if (largest_ == 0) reject(data.caller, "the weights of a split's training rows are all zero");
  }

  /// The size that every fold can supply.
  [[nodiscard]] Index largest() const { return largest_; }

  /// `count` evenly spaced sizes, or as many as are distinct. Where that costs little they are whole turns.
  [[nodiscard]] Indices even_sizes(Index count) const {
    const Index steps = std::min(count, largest_);
    const Index turn = largest_ >= 20 * steps * folds_.count() ? std::max<Index>(1, folds_.count() - 1) : 1;
    const Index least = std::min(largest_, std::max<Index>(2, classes_.size()));
    Indices sizes;
    for (Index k = 1; k <= steps; ++k) {
      const Index size = std::max(least, k < steps ? largest_ * k / steps / turn * turn : largest_);
      if (sizes.empty() || size > sizes.back()) sizes.push_back(size);
    }
    return sizes;
  }

  /// As a splitter: each fold in turn, at each of `sizes`. It borrows this and them.
  struct Splits {
    const NestedSubsets& subsets;
    IndexSpan sizes;

    [[nodiscard]] SplitSequence split(const VectorXd& /*y*/) const {
      const auto make = [*this, train = Indices(), ranks = Indices(), known = Index{-1}](Index i) mutable {
        const Index fold = i / std::ssize(sizes);
        if (std::exchange(known, fold) != fold) {
          train = subsets.data_.weighted(subsets.folds_.train(fold));
          ranks = subsets.ranks_of(train);
        }
        const Index size = at(sizes, i % std::ssize(sizes));
        const IndexSpan test = subsets.folds_.test(fold);
        Split result{Indices(to_size(size + 1)), {test.begin(), test.end()}};
        for (Index k = 0, kept = 0; k < std::ssize(train); kept += at(ranks, k++) < size ? 1 : 0)
          at(result.train, kept) = at(train, k);
        result.train.pop_back();
        return result;
      };
      return {subsets.folds_.count() * std::ssize(sizes), make};
    }

    [[nodiscard]] RowRelations relations(Index /*rows*/) const { return subsets.folds_.relations(); }
  };

 private:
  [[nodiscard]] Index class_of(Index row) const { return classes_.find(data_.y(row, 0)); }

  /// Each class is spread evenly over the order.
  [[nodiscard]] Indices in_proportion(const Indices& order) const {
    VectorXd sizes = filled(classes_.size(), 0);
    for (const Index row : order) sizes[class_of(row)] += 1;
    VectorXd left = sizes;
    VectorXd share_left(std::ssize(order));
    for (Index i = 0; i < share_left.size(); ++i) {
      const Index k = class_of(at(order, i));
      share_left[i] = ((left[k] -= 1) + 0.5) / sizes[k];
    }
    Indices result = descending_order(as_span(share_left));
    for (Index& position : result) position = at(order, position);
    return result;
  }

  /// Takes a row of each test fold in turn, with the folds in the order of their first rows.
  [[nodiscard]] Indices by_turns(const Indices& order) const {
    Indices fold_of_row(order.size());
    for (Index fold = 0; fold < folds_.count(); ++fold) {
      for (const Index row : folds_.test(fold)) at(fold_of_row, row) = fold;
    }
    std::vector<Indices> queues;
    Indices queue_of_fold(to_size(folds_.count()), -1);
    for (const Index row : order) {
      Index& queue = at(queue_of_fold, at(fold_of_row, row));
      if (queue < 0) {
        queue = std::ssize(queues);
        queues.emplace_back();
      }
      at(queues, queue).push_back(row);
    }
    std::size_t longest = 0;
    for (const Indices& queue : queues) longest = std::max(longest, queue.size());
    for (const Indices& queue : queues) {
      if (longest > queue.size() + 1) return order;  // Turns would favour the rows of small folds.
    }
    Indices result;
    for (std::size_t turn = 0; turn < longest; ++turn) {
      for (const Indices& queue : queues) {
        if (turn < queue.size()) result.push_back(queue[turn]);
      }
    }
    return result;
  }

  /// The position of each of `rows` in the order, once the first row of each class has been moved to the front.
  [[nodiscard]] Indices ranks_of(const Indices& rows) const {
    Indices first_place(to_size(classes_.size()), data_.rows());
    for (Index i = 0; classes_.size() > 0 && i < std::ssize(rows); ++i) {
      Index& first = at(first_place, class_of(at(rows, i)));
      first = std::min(first, at(place_of_row_, at(rows, i)));
    }
    Indices ranks(rows.size());
    Indices starts(to_size(classes_.size() + data_.rows() + 1), 0);
    for (Index i = 0; i < std::ssize(rows); ++i) {
      const Index place = at(place_of_row_, at(rows, i));
      const bool leads = classes_.size() > 0 && at(first_place, class_of(at(rows, i))) == place;
      at(ranks, i) = leads ? class_of(at(rows, i)) : classes_.size() + place;
      ++at(starts, at(ranks, i) + 1);
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (Index& rank : ranks) rank = at(starts, rank)++;
    return ranks;
  }

  const Dataset& data_;
  const Folds& folds_;
  Classes classes_;
  Indices place_of_row_;
  Index largest_ = std::numeric_limits<Index>::max();
};

}  // namespace foldwise::detail
