#pragma once

#include <foldwise/selection/holdout.hpp>
#include <foldwise/selection/k_fold.hpp>
#include <numeric>

// Splitters that keep each class's share of the rows. y holds the labels.
namespace foldwise {

/// `KFold` with each class dealt evenly among the folds. Unshuffled, it gives scikit-learn's splits.
struct StratifiedKFold {
  Index folds = 5;
  bool shuffle = true;
  std::uint64_t seed = 0;

  template <VectorData Y>
  [[nodiscard]] Partition split(const Y& y) const {
    return split_labels(y.template cast<double>());
  }

 private:
  [[nodiscard]] Partition split_labels(const Eigen::VectorXd& y) const {
    using namespace detail;
    constexpr const char* caller = "StratifiedKFold::split";
    check_folds(caller, folds, y.size());
    std::vector<Indices> classes = rows_by_class(caller, y);
    std::sort(classes.begin(), classes.end());  // by first row
    Random random(seed);
    Indices fold_of_row(to_size(y.size()));
    Index dealt = 0;
    for (const Indices& rows : classes) {
      Indices own;
      for (Index fold = 0; fold < folds; ++fold) {
        const Index turn = ((fold - dealt) % folds + folds) % folds;
        own.insert(own.end(), to_size(divide_up(std::ssize(rows) - turn, folds)), fold);
      }
      dealt += std::ssize(rows);
      if (shuffle) random.shuffle(own);
      for (Index i = 0; i < std::ssize(rows); ++i) at(fold_of_row, at(rows, i)) = at(own, i);
    }
    return {std::move(fold_of_row), folds};
  }
};

/// `Holdout` with the test rows shared among the classes in proportion, by largest remainder. Every class keeps a
/// training row. Unshuffled, each class's last rows are tested.
struct StratifiedHoldout {
  double test_fraction = 0.25;
  bool shuffle = true;
  std::uint64_t seed = 0;

  template <VectorData Y>
  [[nodiscard]] std::vector<Split> split(const Y& y) const {
    return split_labels(y.template cast<double>());
  }

 private:
  [[nodiscard]] std::vector<Split> split_labels(const Eigen::VectorXd& y) const {
    using namespace detail;
    constexpr const char* caller = "StratifiedHoldout::split";
    const Index n = y.size();
    const Index tested = share_of_rows(caller, "test_fraction", test_fraction, n);
    std::vector<Indices> classes = rows_by_class(caller, y);
    if (n == 0 || n - tested < std::ssize(classes)) {
      reject(caller, "test_fraction leaves ", n - tested, " of ", n, " rows to train on, for ", classes.size(),
             " classes");
    }
    Indices shares;
    for (const Indices& rows : classes) shares.push_back(std::ssize(rows) * tested / n);
    for (Index left = tested - std::accumulate(shares.begin(), shares.end(), Index{0}); left > 0; --left) {
      const auto claim = [&](Index k) {
        const Index size = std::ssize(at(classes, k));
        return at(shares, k) + 1 < size ? size * tested - at(shares, k) * n : std::numeric_limits<Index>::min();
      };
      ++at(shares, std::ranges::max(consecutive(std::ssize(classes)), {}, claim));
    }
    Random random(seed);
    Indices is_tested(to_size(n), 0);
    for (Index k = 0; k < std::ssize(classes); ++k) {
      Indices& rows = at(classes, k);
      if (shuffle) random.shuffle(rows);
      for (const Index row : std::span(rows).last(to_size(at(shares, k)))) at(is_tested, row) = 1;
    }
    return {Partition(std::move(is_tested), 2)[1]};
  }
};

}  // namespace foldwise
