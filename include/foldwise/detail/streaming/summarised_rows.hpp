#pragma once

#include <foldwise/core/errors.hpp>
#include <foldwise/detail/data/dataset.hpp>
#include <foldwise/distributed/fold_moments.hpp>

namespace foldwise::detail {

template <class Scatter>
class MergeTree;

/// `FoldMoments` as the solvers expect their data: a dataset that has a shape but no rows to read, and training sets
/// that are unions of its folds. It borrows the moments.
class SummarisedData {
 public:
  SummarisedData(std::string_view caller, const FoldMoments& moments, std::uint64_t memory_limit = default_memory_limit)
      : folds_(moments.folds()),
        source_(moments),
        data_{.caller = caller, .x = &source_, .y = {nullptr, moments.rows(), 1, 1, 0}, .memory_limit = memory_limit} {
    if (Rows(*this).count() == 0) reject(caller, "the moments have no rows of any weight");
  }

  /// Merges the folds in pairs, fours and so on, so that each of many training sets then takes few merges.
  void prepare_for_splits();

  [[nodiscard]] const Dataset& data() const { return data_; }

  /// The rows of some folds, which are named by position.
  class Rows final : public SharedRows {
   public:
    Rows(const SummarisedData& owner, Indices folds) : owner_(owner), folds_(std::move(folds)) {}
    explicit Rows(const SummarisedData& owner) : Rows(owner, consecutive(std::ssize(owner.folds_))) {}

    [[nodiscard]] Index count() const override {
      return static_cast<Index>(sum([](const auto& fold) { return to_double(fold.summary.centre.rows); }));
    }
    /// The rows, with those of no weight.
    [[nodiscard]] Index size() const {
      return static_cast<Index>(sum([](const auto& fold) { return to_double(fold.rows); }));
    }
    [[nodiscard]] double weight() const {
      return sum([](const auto& fold) { return fold.summary.centre.weight; });
    }
    [[nodiscard]] Indices rows() const override {
      throw InvalidArgument("foldwise: the estimator asks for rows, but FoldMoments keeps only their moments");
    }

    [[nodiscard]] std::optional<MomentSummary> moments(Index /*features*/) const override {
      return owner_.merged_moments(folds_);
    }
    [[nodiscard]] std::optional<FactorSummary> factor(Index /*features*/) const override {
      return owner_.merged_factor(folds_);
    }

   private:
    [[nodiscard]] double sum(Callback<double(const FoldMoments::Fold&)> term) const;

    const SummarisedData& owner_;
    Indices folds_;
  };

 private:
  [[nodiscard]] MomentSummary merged_moments(IndexSpan folds) const;
  [[nodiscard]] FactorSummary merged_factor(IndexSpan folds) const;

  struct AbsentSource final : Source {
    explicit AbsentSource(const FoldMoments& moments) : Source(moments.rows(), moments.features()) {}

    void read(IndexSpan /*rows*/, IndexSpan /*columns*/, View /*block*/) const override {
      throw std::logic_error("foldwise: summarised rows cannot be read");
    }
    void check(std::string_view /*caller*/) const override {}
    [[nodiscard]] bool is_row_major() const override { return false; }
    [[nodiscard]] bool has_rows() const override { return false; }
  };

  const std::vector<FoldMoments::Fold>& folds_;
  std::shared_ptr<const MergeTree<CrossProducts>> moments_;
  std::shared_ptr<const MergeTree<Triangle>> factors_;
  AbsentSource source_;
  Dataset data_;
};

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/streaming/summarised_rows.ipp>
#endif
