#pragma once

#include <foldwise/selection/holdout.hpp>
#include <foldwise/selection/k_fold.hpp>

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
  [[nodiscard]] Partition split_labels(const Eigen::VectorXd& y) const;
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
  [[nodiscard]] std::vector<Split> split_labels(const Eigen::VectorXd& y) const;
};

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/search/stratified.ipp>
#endif
