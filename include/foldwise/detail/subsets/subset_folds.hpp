#pragma once

#include <foldwise/detail/search/fold_summaries.hpp>
#include <foldwise/detail/subsets/ridge_settings.hpp>
#include <foldwise/detail/subsets/subset_fit.hpp>

namespace foldwise::detail {

/// A `SubsetFit` for each fold that has any weight, and the score that follows from their squared errors.
class SubsetFolds {
 public:
  /// What the fits take, for subsets of up to `most` features.
  static double bytes(const Dataset& data, const Folds& folds, Index most) {
    return to_double(folds.count() + 2) * bytes_of(2 * std::min(data.rows(), data.columns()) + most, data.columns());
  }

  /// The data have one target, and the scorer, which is borrowed, takes squares.
  static std::unique_ptr<SubsetFolds> of(const Dataset& data, const Folds& folds, const Scorer& scorer,
                                         const RidgeSettings& settings, Index most) {
    auto result = std::make_unique<SubsetFolds>(
        scorer, spread(data, data.weighted({folds.tested().begin(), folds.tested().end()})));
    const auto shared = suits_moments(data, folds.train_size(0)) ? FoldSummaries::compute(data, folds) : nullptr;
    for (Index fold = 0; fold < folds.count(); ++fold) {
      const Indices test = data.weighted({folds.test(fold).begin(), folds.test(fold).end()});
      if (test.empty()) continue;
      std::optional<FoldSummaries::Rows> rows;
      if (shared != nullptr) rows.emplace(*shared, fold);
      TrainingSet set = rows ? TrainingSet(data, *rows) : TrainingSet(data, folds.train(fold));
      if (settings.fit_map) set.set_map(settings.fit_map(set.summary()));
      const CentredProblem problem(set, settings.fit_intercept);
      const double weight = result->sums_.emplace_back(spread(data, test)).weight;
      result->shares_.push_back(weight / to_double(std::ssize(folds.test(fold))));
      result->fits_.emplace_back(problem, settings.alpha, most, test_root(problem, test, shared.get(), fold), weight);
    }
    const double total = sum_of(Numbers(result->shares_));
    for (double& share : result->shares_) share /= total;
    return result;
  }

  SubsetFolds(const Scorer& scorer, SquaredErrors pooled) : scorer_(scorer), pooled_(pooled) {}

  [[nodiscard]] Index count() const { return std::ssize(fits_); }
  /// They start at the empty subset.
  [[nodiscard]] SubsetFit& fit(Index fold) { return at(fits_, fold); }

  /// A fold's part in a subset's score: the parts are added up, and `score` is taken of their sum.
  [[nodiscard]] double part(Index fold, const SubsetFit& fit) const {
    return scorer_.traits().is_pooled ? fit.test_squares()
                                      : at(shares_, fold) * score_with(at(sums_, fold), fit.test_squares());
  }
  [[nodiscard]] double score(double parts) const {
    return scorer_.traits().is_pooled ? score_with(pooled_, parts) : parts;
  }

  /// From every fold's part. NaN unless there are two scores or more.
  [[nodiscard]] double standard_error(VectorXd parts) const {
    if (scorer_.traits().is_pooled || parts.size() < 2) return not_a_number;
    for (Index fold = 0; fold < parts.size(); ++fold) parts[fold] /= at(shares_, fold);
    return spread_over_folds(view(parts).transposed(), Numbers(shares_)).standard_error;
  }

 private:
  static SquaredErrors spread(const Dataset& data, IndexSpan rows) {
    const SquareSummary target = summarise<Squares>(data, rows, consecutive(1, data.features()));
    return {.weight = target.centre.weight, .total = target.scatter.values[0]};
  }

  /// The rows themselves if they are few; otherwise their factor, above the row that moves it to the centring's origin.
  static MatrixXd test_root(const CentredProblem& problem, IndexSpan rows, const FoldSummaries* shared, Index fold) {
    const Dataset& data = problem.data();
    const Centring& centring = problem.centring();
    const Indices columns = consecutive(data.columns());
    MatrixXd root = zeros(std::min(std::ssize(rows), data.columns() + 1), data.columns());
    if (root.rows() == std::ssize(rows)) {
      data.read(rows, columns, centring, data.roots_of(rows).data(), root);
      return root;
    }
    const FactorSummary test = shared != nullptr && shared->has_test_moments()
                                   ? shared->test_factor(fold, data.features())
                                   : summarise<Triangle>(data, rows, columns);
    for (const Index j : columns) {
      set_scaled(&root(0, j), centring.scale[j], &test.scatter.values(0, j), j + 1);
      const double gap = (test.centre.origin[j] - centring.origin[j]) + (test.centre.offset[j] - centring.offset[j]);
      root(data.columns(), j) = std::sqrt(test.centre.weight) * gap * centring.scale[j];
    }
    return root;
  }

  [[nodiscard]] double score_with(SquaredErrors sums, double residual) const {
    sums.residual = residual;
    return scorer_.score(sums);
  }

  const Scorer& scorer_;
  SquaredErrors pooled_;
  std::vector<SquaredErrors> sums_;
  std::vector<double> shares_;
  std::vector<SubsetFit> fits_;
};

}  // namespace foldwise::detail
