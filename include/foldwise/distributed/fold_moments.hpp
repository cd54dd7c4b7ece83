#pragma once

#include <foldwise/detail/data/source_of.hpp>
#include <foldwise/detail/data/summary.hpp>
#include <foldwise/distributed/chunk.hpp>

#include <foldwise/selection/k_fold.hpp>

namespace foldwise {

/// All that a linear regression and its cross-validation need to know about rows that are seen once, a chunk at a time.
/// Each fold is held as its means and a triangular factor of its cross-products, so nothing is lost to conditioning.
class FoldMoments {
 public:
  static constexpr Index most_folds = 10'000;

  struct Fold {
    Index label;
    Index rows;  ///< With those of no weight.
    detail::FactorSummary summary;
  };

  /// `dealer` gives the fold of a row that comes without one.
  explicit FoldMoments(Index features, StreamedKFold dealer = {});

  /// If it throws, nothing has been added.
  template <FeatureData X, VectorData Y>
  void add(const X& x, const Y& y, const Chunk& chunk = {}) {
    add_source(*detail::source_of(x), detail::as_targets(y), chunk);
  }

  /// Adds the rows of `other`, fold to fold.
  void merge(const FoldMoments& other);

  /// Multiplies the weights of all the rows so far.
  void decay(double factor);

  /// Forgets a fold's rows, if there are any.
  void erase(Index label);

  [[nodiscard]] Index features() const { return features_; }
  [[nodiscard]] Index rows() const;
  /// Of the folds that have rows, in ascending order.
  [[nodiscard]] std::vector<Index> labels() const;

  // The rest serves searches and transport.

  [[nodiscard]] const std::vector<Fold>& folds() const& { return folds_; }
  [[nodiscard]] std::vector<Fold> folds() const&& { return folds_; }
  [[nodiscard]] StreamedKFold dealer() const { return dealer_; }

  [[nodiscard]] Index next_row() const { return next_row_; }
  void set_next_row(Index row) { next_row_ = row; }

  void merge_fold(const Fold& fold);

 private:
  void check_room(std::string_view caller, Index folds) const;
  std::vector<Fold>::iterator place_of(Index label);

  bool has(Index label) { return place_of(label) != folds_.end() && place_of(label)->label == label; }
  void make_folds(std::string_view caller, detail::Indices labels);
  void add_source(const detail::Source& x, const Eigen::VectorXd& y, const Chunk& chunk);

  Index features_;
  StreamedKFold dealer_;
  std::vector<Fold> folds_;
  Index next_row_ = 0;
};

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/streaming/fold_moments.ipp>
#endif
