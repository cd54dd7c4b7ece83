#pragma once

#include <foldwise/detail/base/random.hpp>
#include <foldwise/detail/search/refits.hpp>
#include <foldwise/selection/grouped.hpp>

// The scores of simple predictors, against which a learning curve is read.
namespace foldwise::detail {

/// Predicts a row by some other rows: by their targets' means, their classes' shares or their commonest class.
class AveragePredictor {
 public:
  /// Borrows the data.
  AveragePredictor(const Dataset& data, bool are_labels, bool gives_probabilities)
      : data_(data),
        gives_probabilities_(gives_probabilities),
        classes_(are_labels || gives_probabilities ? classes_in(data) : Classes()) {}

  [[nodiscard]] VectorXd operator()(IndexSpan rows) const {
    const Dataset& data = data_;
    const VectorXd weights = data.weights_of(rows);
    VectorXd sums = filled(classes_.size(), 0);
    if (classes_.size() == 0) sums = product(view(select_rows(data.y, rows)).transposed(), weights);
    for (Index i = 0; classes_.size() > 0 && i < weights.size(); ++i)
      sums[classes_.find(data.y(at(rows, i), 0))] += weights[i];
    set_scaled(sums.data(), 1 / sum_of(weights), sums.data(), sums.size());
    if (classes_.size() == 0 || gives_probabilities_) return sums;
    return filled(1, classes_.label(descending_order(as_span(sums)).front()));
  }

 private:
  const Dataset& data_;
  bool gives_probabilities_;
  Classes classes_;
};

/// Scores predictors that need no fit, on the folds of a curve.
struct ReferenceScores {
  const Dataset& data;
  const Scorer& scorer;
  bool are_labels;
  const LeftOutFolds& left_out;

  /// The score of the prediction that ignores the features.
  [[nodiscard]] double baseline(const Folds& folds, Side side) const {
    return score(folds, side, [&](const AveragePredictor& average, Index fold) {
      const VectorXd constant = average(folds.train(fold));
      return to_matrix({constant.data(), folds.size(fold, side), constant.size(), 0, 1});
    });
  }

  /// The validation scores of nearest neighbours and of the baseline, on a sample that keeps the cost small. Both are
  /// NaN if X is too wide for distances to mean much, or the metric refuses the sample.
  [[nodiscard]] std::pair<double, double> neighbours_and_baseline(const Folds& folds) const {
    constexpr Index most_features = 50;
    if (data.features() > most_features || data.features() == 0) return {not_a_number, not_a_number};
    try {
      const Folds sample = folds_of(data, sample_of(folds));
      const ReferenceScores on_sample{data, scorer, are_labels, {}};
      const auto predict = [&](const AveragePredictor& average, Index fold) {
        return predict_by_neighbours(average, sample.train(fold), sample.test(fold));
      };
      return {on_sample.score(sample, Side::test, predict), on_sample.baseline(sample, Side::test)};
    } catch (const InvalidArgument&) {
      return {not_a_number, not_a_number};
    }
  }

 private:
  /// About so many rows are tested in all, and each split trains on at most so many.
  static constexpr Index sample_rows = 500;

  [[nodiscard]] double score(const Folds& folds, Side side,
                             Callback<MatrixXd(const AveragePredictor&, Index)> predict) const {
    const AveragePredictor average(data, are_labels, scorer.traits().needs_probabilities);
    Scoreboard board(data, folds, 1);
    board.add(scorer, side);
    for (Index fold = 0; fold < folds.count(); ++fold) {
      board.attempt(fold, {}, [&] {
        if (left_out.contains(fold)) left_out.raise();
        board.record(fold, 0, [&](Side, const Classes*) { return predict(average, fold); });
      });
    }
    return board.take_tables(Method::refits).front().means()[0];
  }

  [[nodiscard]] GivenSplits sample_of(const Folds& folds) const {
    constexpr Index most_splits = 100;
    Random random(0);
    const auto some_of = [&](const Indices& rows, Index most) {
      return select(rows, random.distinct(std::min(most, std::ssize(rows)), std::ssize(rows)));
    };
    GivenSplits sample;
    const Indices chosen = some_of(consecutive(folds.count()), most_splits);
    for (const Index fold : chosen) {
      const Indices test = data.weighted({folds.test(fold).begin(), folds.test(fold).end()});
      if (test.empty() || left_out.contains(fold)) continue;
      sample.splits.push_back(
          {some_of(data.weighted(folds.train(fold)), sample_rows), some_of(test, sample_rows / std::ssize(chosen))});
    }
    return sample;
  }

  /// The rows, with each feature in deviations of the `train` rows from their mean. A missing value becomes 0.
  [[nodiscard]] MatrixXd standardised(const Indices& rows, Index train) const {
    MatrixXd z = copy_rows(data, rows);
    for (Index j = 0; j < z.cols(); ++j) {
      const auto mean_of = [&](const auto& term) {
        return weighted_sum(train, nullptr, [&](Index i) { return is_nan(z(i, j)) ? 0 : term(z(i, j)); }) /
               weighted_sum(train, nullptr, [&](Index i) { return is_nan(z(i, j)) ? 0.0 : 1.0; });
      };
      const double mean = mean_of([](double value) { return value; });
      const double deviation = std::sqrt(mean_of([&](double value) { return square(value - mean); }));
      for (Index i = 0; i < z.rows(); ++i)
        z(i, j) = deviation > 0 && !is_nan(z(i, j)) ? (z(i, j) - mean) / deviation : 0;
    }
    return z;
  }

  [[nodiscard]] MatrixXd predict_by_neighbours(const AveragePredictor& average, Indices rows, IndexSpan test) const {
    const Index train = std::ssize(rows);
    const auto count = static_cast<Index>(std::ceil(std::sqrt(to_double(train)) / 2));
    const VectorXd prior = average(rows);
    rows.insert(rows.end(), test.begin(), test.end());
    const MatrixXd z = standardised(rows, train);
    MatrixXd predictions(std::ssize(test), prior.size());
    for (Index i = 0; i < predictions.rows(); ++i) {
      VectorXd distances = filled(train, 0);
      for (Index j = 0; j < z.cols(); ++j) {
        for (Index other = 0; other < train; ++other) distances[other] += square(z(other, j) - z(train + i, j));
      }
      Indices nearest = consecutive(train);
      std::partial_sort(nearest.begin(), nearest.begin() + count, nearest.end(),
                        [&](Index a, Index b) { return std::pair(distances[a], a) < std::pair(distances[b], b); });
      const VectorXd own = average(select(rows, slice(nearest, 0, count)));
      // The prior counts as one more neighbour, so that no class gets the probability 0.
      const double share = scorer.traits().needs_probabilities ? 1 / to_double(count + 1) : 0;
      for (Index k = 0; k < own.size(); ++k) predictions(i, k) = own[k] + share * (prior[k] - own[k]);
    }
    return predictions;
  }
};

}  // namespace foldwise::detail
