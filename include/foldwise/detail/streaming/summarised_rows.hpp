#pragma once

#include <foldwise/detail/streaming/merge_tree.hpp>
#include <foldwise/distributed/fold_moments.hpp>

namespace foldwise::detail {

/// `FoldMoments` as the solvers expect their data: a dataset that has a shape but no rows to read, and training sets
/// that are unions of its folds. It borrows the moments.
class SummarisedData {
 public:
  SummarisedData(std::string_view caller, const FoldMoments& moments, std::uint64_t memory_limit = default_memory_limit)
      : folds_(moments.folds()),
        source_(moments),
        data_{.caller = caller, .x = &source_, .y = {nullptr, moments.rows(), 1, 1, 0}, .memory_limit = memory_limit} {
    check_memory(caller, "the folds' moments",
                 4 * to_double(std::ssize(folds_)) * bytes_of(data_.columns(), data_.columns()), memory_limit);
    if (Rows(*this).count() == 0) reject(caller, "the moments have no rows of any weight");
    std::vector<MomentSummary> products;
    std::vector<FactorSummary> factors;
    products.reserve(folds_.size());
    for (const FoldMoments::Fold& fold : folds_) products.push_back(moments_of(factors.emplace_back(fold.summary)));
    moments_.emplace(std::move(products));
    factors_.emplace(std::move(factors));
  }

  [[nodiscard]] const Dataset& data() const { return data_; }

  /// The rows of some folds, which are named by position.
  class Rows final : public SharedRows {
   public:
    Rows(const SummarisedData& owner, Indices folds) : owner_(owner), folds_(std::move(folds)) {}
    explicit Rows(const SummarisedData& owner) : Rows(owner, consecutive(std::ssize(owner.folds_))) {}

    [[nodiscard]] Index count() const override {
      return sum([](const auto& fold) { return fold.summary.centre.rows; });
    }
    /// With those of no weight.
    [[nodiscard]] Index size() const {
      return sum([](const auto& fold) { return fold.rows; });
    }
    [[nodiscard]] Indices rows() const override {
      throw std::logic_error("foldwise: summarised rows cannot be listed");
    }

    [[nodiscard]] std::optional<MomentSummary> moments(Index /*features*/) const override {
      return owner_.moments_->merged(folds_);
    }

    [[nodiscard]] std::optional<FactorSummary> factor(Index /*features*/) const override {
      return owner_.factors_->merged(folds_);
    }

   private:
    [[nodiscard]] Index sum(Callback<Index(const FoldMoments::Fold&)> term) const {
      Index total = 0;
      for (const Index fold : folds_) total += term(at(owner_.folds_, fold));
      return total;
    }

    const SummarisedData& owner_;
    Indices folds_;
  };

 private:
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
  std::optional<MergeTree<CrossProducts>> moments_;
  std::optional<MergeTree<Triangle>> factors_;
  AbsentSource source_;
  Dataset data_;
};

}  // namespace foldwise::detail
