#pragma once

#include <foldwise/detail/data/combined_moments.hpp>
#include <foldwise/detail/data/summarise.hpp>
#include <foldwise/detail/search/residual_squares.hpp>
#include <foldwise/detail/search/row_groups.hpp>
#include <foldwise/extending/training_set.hpp>
#include <mutex>
#include <numeric>

namespace foldwise::detail {

/// The result of one pass over the data, from which the moments of every training set follow. They are merged from
/// those of groups of rows. With too many folds for that, a fold's rows are taken out of the total instead, unless that
/// would cancel.
class FoldSummaries {
 public:
  /// Makes the pass. The result is null if the folds have nothing to share within the memory limit. The arguments must
  /// outlive the result. Leave-one-out folds are grouped only for a caller that `needs_test_moments`.
  static std::unique_ptr<FoldSummaries> compute(const Dataset& data, const Folds& folds,
                                                bool needs_test_moments = false) {
    std::optional<RowGroups> groups =
        folds.is_leave_one_out() && !needs_test_moments ? std::nullopt : RowGroups::of(data, folds);
    const double bytes = bytes_of(data.columns(), data.columns());
    if (groups && 2 * bytes * to_double(std::ssize(groups->rows)) > static_cast<double>(data.memory_limit))
      groups.reset();
    if (!groups && !folds.all_train_on_rest()) return nullptr;
    auto result = std::make_unique<FoldSummaries>(
        data, folds, groups ? std::move(*groups) : RowGroups{{data.weighted(consecutive(data.rows()))}, {}, {}});
    result->moments_ = result->summarise_groups<CrossProducts>();
    return result;
  }

  FoldSummaries(const Dataset& data, const Folds& folds, RowGroups groups)
      : data_(data), folds_(folds), groups_(std::move(groups)), every_group_(consecutive(std::ssize(groups_.rows))) {}

  [[nodiscard]] Index features() const { return data_.features(); }
  [[nodiscard]] bool has_test_moments() const { return !groups_.test.empty(); }

  /// Whether the pass has shown that every value of X is finite.
  [[nodiscard]] bool saw_all_finite() const {
    return data_.shows_bad_inputs() && std::all_of(moments_.begin(), moments_.end(), [](const MomentSummary& moments) {
             return is_finite(sum_of(to_matrix(diagonal_of(moments.scatter.values))));
           });
  }

  [[nodiscard]] MomentSummary test_moments(Index fold, Index features) const {
    return merged(moments_, at(groups_.test, fold), features);
  }
  [[nodiscard]] FactorSummary test_factor(Index fold, Index features) const {
    return merged(factors(), at(groups_.test, fold), features);
  }

  /// A fold's training rows.
  class Rows final : public SharedRows {
   public:
    /// If `combinations` are given, the features are those combinations of the summarised ones.
    Rows(const FoldSummaries& owner, Index fold, std::optional<std::vector<Combination>> combinations = {})
        : owner_(owner), fold_(fold), combinations_(std::move(combinations)) {
      if (combinations_ && are_identity(*combinations_, owner.features())) combinations_.reset();
      for (const Index g : groups()) count_ += std::ssize(at(owner.groups_.rows, g));
      if (!subtracts()) return;
      const IndexSpan test = owner.folds_.test(fold);
      held_out_ = owner.data_.weighted({test.begin(), test.end()});
      count_ -= std::ssize(held_out_);
    }

    [[nodiscard]] Index count() const override { return count_; }

    /// The squared errors of `fits`, which were solved on `set`, these rows. There are none where predicting is
    /// cheaper.
    [[nodiscard]] std::vector<SquaredErrors> squared_errors(const LinearFits& fits, const TrainingSet& set,
                                                            Side side) const {
      const Index p = set.features();
      const bool on_training = side == Side::training;
      if (!on_training && !(owner_.has_test_moments() && 4 * owner_.folds_.size(fold_, side) > p)) return {};
      std::optional<MomentSummary> moments =
          on_training ? set.raw_moments() : combined(owner_.test_moments(fold_, summarised(p)));
      if (!moments) return {};
      ResidualSquares squares(fits, *moments, p);
      squares.use_moments(std::move(moments->scatter.values));
      if (used_factor_)
        squares.use_factor((on_training ? set.raw_factor() : owner_.test_factor(fold_, p)).scatter.values);
      return squares.sums();
    }

    [[nodiscard]] Indices rows() const override {
      return owner_.data_.weighted(fold_ == all_rows ? consecutive(owner_.data_.rows()) : owner_.folds_.train(fold_));
    }

    [[nodiscard]] std::optional<MomentSummary> moments(Index features) const override {
      MomentSummary result = owner_.merged(owner_.moments_, groups(), summarised(features));
      if (held_out_.empty() ||
          subtract(result, summarise<CrossProducts>(owner_.data_, held_out_, owner_.columns(summarised(features)))))
        return combined(std::move(result));
      return std::nullopt;
    }

    [[nodiscard]] std::optional<FactorSummary> factor(Index features) const override {
      if (!held_out_.empty() || combinations_) return std::nullopt;
      used_factor_ = true;
      return owner_.merged(owner_.factors(), groups(), features);
    }

   private:
    /// How many of the summarised features go into the first `features` of these rows.
    [[nodiscard]] Index summarised(Index features) const { return combinations_ ? owner_.features() : features; }
    [[nodiscard]] std::optional<MomentSummary> combined(MomentSummary moments) const {
      if (!combinations_) return moments;
      return combine_features(std::move(moments), owner_.features(), *combinations_);
    }

    [[nodiscard]] bool subtracts() const { return fold_ != all_rows && !owner_.has_test_moments(); }
    [[nodiscard]] IndexSpan groups() const {
      return fold_ == all_rows || subtracts() ? owner_.every_group_ : at(owner_.groups_.train, fold_);
    }

    const FoldSummaries& owner_;
    Index fold_;
    std::optional<std::vector<Combination>> combinations_;
    Index count_ = 0;
    Indices held_out_;
    mutable bool used_factor_ = false;
  };

 private:
  /// Declines unless at least half of the weight, and of each column's scatter, is left: then at most a bit is lost.
  static bool subtract(MomentSummary& total, const MomentSummary& part) {
    const double left = total.centre.weight - part.centre.weight;
    if (left < part.centre.weight) return false;
    const double root = std::sqrt(total.centre.weight * (part.centre.weight / left));
    VectorXd mean_difference(total.columns());
    for (Index j = 0; j < mean_difference.size(); ++j) {
      const double difference =
          (part.centre.origin[j] - total.centre.origin[j]) + (part.centre.offset[j] - total.centre.offset[j]);
      mean_difference[j] = root * difference;
      total.centre.offset[j] -= difference * (part.centre.weight / left);
      if (!(2 * (part.scatter.squares(j) + square(mean_difference[j])) <= total.scatter.squares(j))) return false;
    }
    total.scatter.add(part.scatter, mean_difference, -1);
    total.centre.weight = left;
    total.centre.rows -= part.centre.rows;
    return true;
  }

  /// The leading features and the targets.
  [[nodiscard]] Indices columns(Index features) const {
    Indices result = consecutive(features + data_.targets());
    std::iota(result.begin() + features, result.end(), data_.features());
    return result;
  }

  template <class Scatter>
  [[nodiscard]] std::vector<Summary<Scatter>> summarise_groups() const {
    const std::vector<IndexSpan> rows(groups_.rows.begin(), groups_.rows.end());
    return Summariser<Scatter>::run(data_, rows, consecutive(data_.columns()));
  }

  template <class Scatter>
  [[nodiscard]] Summary<Scatter> merged(const std::vector<Summary<Scatter>>& summaries, IndexSpan groups,
                                        Index features) const {
    const Indices chosen = columns(features);
    Summary<Scatter> result(std::ssize(chosen));
    for (const Index g : groups) result.merge(at(summaries, g), chosen);
    return result;
  }

  /// A second pass, made when a fold first turns out to be ill conditioned. The other folds' threads are waiting for
  /// it, so it takes over their share of the cores.
  [[nodiscard]] const std::vector<FactorSummary>& factors() const {
    const std::scoped_lock lock(factors_mutex_);
    if (factors_.empty()) {
      const ThreadBudget whole(threads_);
      factors_ = summarise_groups<Triangle>();
    }
    return factors_;
  }

  Dataset data_;
  const Folds& folds_;
  RowGroups groups_;
  Indices every_group_;
  std::vector<MomentSummary> moments_;
  Index threads_ = ThreadBudget::current();
  mutable std::mutex factors_mutex_;
  mutable std::vector<FactorSummary> factors_;
};

}  // namespace foldwise::detail
