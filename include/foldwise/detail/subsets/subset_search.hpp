#pragma once

#include <foldwise/detail/subsets/subset_folds.hpp>
#include <foldwise/diagnostics/subset_result.hpp>

namespace foldwise::detail {

/// The two searches over subsets. Scores come from `SubsetFolds` where those are given and accurate, and otherwise from
/// refits.
class SubsetSearch {
 public:
  /// Borrows everything. `folds` may be null, and serves for one search.
  SubsetSearch(const Dataset& data, const Scorer& scorer, SubsetFolds* folds,
               Callback<ScoreTable(const Indices&)> refit, bool thread_safe, ProgressMeter& meter, Index splits)
      : data_(data),
        folds_(folds),
        refit_(refit),
        meter_(meter),
        splits_(splits),
        sign_(scorer.traits().higher_is_better ? -1 : 1) {
    if (!thread_safe) refit_threads_ = 1;
    if (!scorer.traits().takes_squares || data.targets() > 1) return;
    const SquareSummary y = summarise<Squares>(data, data.weighted(consecutive(data.rows())), Indices{data.features()});
    const double variance = y.scatter.values[0] / y.centre.weight;
    const double rounding = epsilon * (2 * std::abs(y.centre.mean(0)) + 256 * std::sqrt(variance));
    if (variance > 0) perfect_ = sign_ * scorer.score({.weight = 1, .residual = square(rounding), .total = variance});
  }

  [[nodiscard]] Index refits() const { return refits_; }
  [[nodiscard]] const Indices& left_out_folds() const { return left_out_folds_; }

  /// The best subset of each size from `least` to `most`, but for sizes at which all failed.
  std::vector<ScoredSubset> exhaustive(Index least, Index most) {
    const Index d = data_.features();
    meter_.start(count_subsets(least, most) * splits_);
    const Index low = std::min<Index>(d, 12);
    std::vector<Index> leaders(to_size(d + 1), -1);
    std::vector<double> leading(leaders.size(), not_a_number);
    // A subset is a mask of bits. A batch has every mask with the same high bits.
    const Index batches = Index{1} << (d - low);
    const Index threads = folds_ != nullptr ? threads_for(batches, 1e5 * to_double(batches * folds_->count())) : 1;
    std::vector<VectorXd> scores(to_size(threads));
    const auto is_wanted = [&](Index mask) { return size_of(mask) >= least && size_of(mask) <= most; };
    const auto compute = [&](Index batch, Index worker) {
      VectorXd& own = at(scores, worker) = filled(Index{1} << low, not_a_number);
      if (folds_ != nullptr && size_of(batch) <= most) score_batch(batch << low, low, most, own);
      Indices masks = consecutive(own.size(), batch << low);
      erase_where(masks, [&](Index mask) { return !is_wanted(mask); });
      const Index wanted = std::ssize(masks);
      erase_where(masks, [&](Index mask) { return is_finite(own[mask % own.size()]); });
      meter_.advance((wanted - std::ssize(masks)) * splits_);
      for_each_refit(std::ssize(masks),
                     [&](Index k) { own[at(masks, k) % own.size()] = refit(features_of(at(masks, k))).score; });
    };
    parallel_for_in_order(batches, threads, compute, [&](Index batch, Index worker) {
      for (Index k = 0; k < at(scores, worker).size(); ++k) {
        const Index mask = (batch << low) + k;
        if (!is_wanted(mask) || !beats(at(scores, worker)[k], at(leading, size_of(mask)))) continue;
        at(leading, size_of(mask)) = at(scores, worker)[k];
        at(leaders, size_of(mask)) = mask;
      }
    });
    std::vector<ScoredSubset> best;
    for (const Index mask : leaders) {
      if (mask >= 0) best.push_back(evaluate(features_of(mask), features_of(mask)));
    }
    return best;
  }

  /// The subset of each size from `least` to `most`, or up to the size at which every addition fails.
  std::vector<ScoredSubset> forward(Index least, Index most) {
    meter_.start(most * (2 * data_.features() - most + 1) / 2 * splits_);
    std::vector<ScoredSubset> path;
    if (least == 0) path.push_back(evaluate({}, {}));
    if (least == 0 && is_nan(path.back().score)) path.clear();
    Indices chosen;
    Indices others = consecutive(data_.features());
    while (std::ssize(chosen) < most) {
      const VectorXd scores = score_additions(chosen, others);
      Index best = 0;
      for (Index k = 1; k < scores.size(); ++k) best = beats(scores[k], scores[best]) ? k : best;
      if (is_nan(scores[best])) break;
      const Index feature = at(others, best);
      others.erase(others.begin() + best);
      chosen = with(chosen, feature);
      for_each_fold([&](Index fold) { folds_->fit(fold).extend(folds_->fit(fold), feature, data_.features()); });
      if (std::ssize(chosen) >= least) path.push_back(evaluate(chosen, {}));
    }
    return path;
  }

  /// The position of the winner among subsets of ascending size.
  [[nodiscard]] Index choose(const std::vector<ScoredSubset>& subsets, Selection selection) const {
    if (subsets.empty()) failure_.raise(data_.caller, "every subset failed; the first because ");
    VectorXd losses(std::ssize(subsets));
    for (Index k = 0; k < losses.size(); ++k) losses[k] = sign_ * at(subsets, k).score;
    const auto standard_error = [&](Index best) {
      if (is_nan(at(subsets, best).standard_error))
        reject(data_.caller, "a standard error needs the scores of two folds or more, but there is one score");
      return at(subsets, best).standard_error;
    };
    return choose_candidate(
        losses, selection, [&](double loss, double bound) { return !beats(sign_ * bound, sign_ * loss); },
        [](Index a, Index b) { return a < b; }, standard_error);
  }

 private:
  static Index size_of(Index mask) { return std::popcount(to_size(mask)); }

  [[nodiscard]] Index count_subsets(Index least, Index most) const {
    Index count = 0;
    Index of_size = 1;
    for (Index size = 0; size <= most; ++size) {
      count += size >= least ? of_size : 0;
      of_size = of_size * (data_.features() - size) / (size + 1);
    }
    return count;
  }

  [[nodiscard]] Indices features_of(Index mask) const {
    Indices features = consecutive(data_.features());
    erase_where(features, [&](Index j) { return (mask >> j) % 2 == 0; });
    return features;
  }

  static Indices with(Indices features, Index feature) {
    features.insert(features.begin() + place_in(features, feature), feature);
    return features;
  }

  /// Whether a score is better than another by more than rounding. Anything beats a failure.
  [[nodiscard]] bool beats(double score, double other) const {
    if (is_nan(score) || is_nan(other)) return !is_nan(score);
    // Near its best value of 1, R^2 has a relative error far below that of the residuals.
    const double scale = sign_ > 0 ? std::abs(other) : std::min(std::abs(other), std::abs(1 - other));
    return std::max(sign_ * score, perfect_) < sign_ * other - 1e-10 * scale - 4 * epsilon * std::abs(other);
  }

  ScoredSubset refit(const Indices& features) {
    const ScoreTable table = refit_(features);
    const std::scoped_lock lock(mutex_);
    ++refits_;
    left_out_folds_.insert(left_out_folds_.end(), table.left_out().folds.begin(), table.left_out().folds.end());
    sort_distinct(left_out_folds_);
    if (table.failure(0) && (!failure_ || features < failed_features_)) {
      failure_ = table.failure(0);
      failed_features_ = features;
    }
    return {features, table.means()[0],
            table.has_standard_errors() ? table.standard_error(data_.caller, 0) : not_a_number};
  }

  void for_each_refit(Index count, Callback<void(Index)> body) const {
    const double nanoseconds = to_double(count) * (2e4 + 20 * to_double(data_.rows()));
    // Each thread holds a copy of its columns, and one of a fold's rows of them.
    const double fit_in_memory =
        static_cast<double>(data_.memory_limit) / (2 * bytes_of(data_.rows(), data_.columns()));
    const auto most = static_cast<Index>(std::min(fit_in_memory, to_double(refit_threads_)));
    parallel_for(count, std::min(threads_for(count, nanoseconds), most), [&](Index k, Index /*worker*/) {
      body(k);
      meter_.advance(splits_);
    });
  }

  void for_each_fold(Callback<void(Index)> body) const {
    if (folds_ == nullptr) return;
    const Index each = data_.columns() * std::min(data_.rows(), data_.columns());
    parallel_for(folds_->count(), threads_for(folds_->count(), to_double(each * folds_->count())),
                 [&](Index fold, Index /*worker*/) { body(fold); });
  }

  /// The score of `features` and its standard error. The folds' fits lack those that are `missing`.
  ScoredSubset evaluate(const Indices& features, Indices missing) {
    if (folds_ == nullptr) return refit(features);
    std::reverse(missing.begin(), missing.end());
    VectorXd parts(folds_->count());
    for (Index fold = 0; fold < parts.size(); ++fold) {
      const SubsetFit* fit = &folds_->fit(fold);
      SubsetFit fuller = fit->workspace(missing.empty() ? 0 : missing.front());
      for (const Index j : missing) fuller.extend(*std::exchange(fit, &fuller), j, j);
      parts[fold] = folds_->part(fold, *fit);
    }
    const double score = folds_->score(std::accumulate(parts.data(), parts.data() + parts.size(), 0.0));
    return is_finite(score) ? ScoredSubset{features, score, folds_->standard_error(parts)} : refit(features);
  }

  /// Features are added in descending order, so a step has few columns left to update: two on average.
  void score_batch(Index high_bits, Index low, Index most, VectorXd& scores) const {
    set_zero(scores);
    Indices high = features_of(high_bits);
    std::reverse(high.begin(), high.end());
    for (Index fold = 0; fold < folds_->count(); ++fold) {
      SubsetFit start = folds_->fit(fold);
      for (const Index j : high) start.extend(start, j, j);
      std::vector<SubsetFit> after(to_size(low), start.workspace(low));  // by the feature added last
      const auto walk = [&](const auto& self, const SubsetFit& fit, Index mask, Index later) -> void {
        scores[mask] += folds_->part(fold, fit);
        for (Index j = 0; j < later && size_of(high_bits + mask) < most; ++j) {
          at(after, j).extend(fit, j, j);
          self(self, at(after, j), mask + (Index{1} << j), j);
        }
      };
      walk(walk, start, 0, low);
    }
    for (double& score : std::span(scores.data(), to_size(scores.size()))) score = folds_->score(score);
  }

  VectorXd score_additions(const Indices& chosen, const Indices& others) {
    VectorXd scores = filled(std::ssize(others), not_a_number);
    MatrixXd parts(folds_ != nullptr ? folds_->count() : 0, scores.size());
    for_each_fold([&](Index fold) {
      SubsetFit trial = folds_->fit(fold).workspace(0);
      for (Index k = 0; k < scores.size(); ++k) {
        trial.extend(folds_->fit(fold), at(others, k), 0);
        parts(fold, k) = folds_->part(fold, trial);
      }
    });
    Indices unscored;
    for (Index k = 0; k < scores.size(); ++k) {
      if (folds_ != nullptr) scores[k] = folds_->score(std::accumulate(&parts(0, k), &parts(0, k) + parts.rows(), 0.0));
      if (!is_finite(scores[k])) unscored.push_back(k);
    }
    meter_.advance((scores.size() - std::ssize(unscored)) * splits_);
    for_each_refit(std::ssize(unscored),
                   [&](Index k) { scores[at(unscored, k)] = refit(with(chosen, at(others, at(unscored, k)))).score; });
    return scores;
  }

  const Dataset& data_;
  SubsetFolds* folds_;
  Callback<ScoreTable(const Indices&)> refit_;
  ProgressMeter& meter_;
  Index splits_;
  double sign_;                 ///< Turns a score into a loss.
  double perfect_ = -infinity;  ///< The loss of residuals that are only the rounding of y. None can beat it.
  Index refit_threads_ = ThreadBudget::current();
  std::mutex mutex_;
  Index refits_ = 0;
  Failure failure_;
  Indices failed_features_;
  Indices left_out_folds_;
};

}  // namespace foldwise::detail
