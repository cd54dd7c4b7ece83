#pragma once

#include <foldwise/core/column.hpp>
#include <foldwise/detail/base/callback.hpp>
#include <foldwise/detail/base/view.hpp>
#include <foldwise/detail/data/row_entries.hpp>
#include <memory>

namespace foldwise::detail {

class FeatureMap;
using MapPtr = std::shared_ptr<const FeatureMap>;

/// `read(inputs, block)` fills the contiguous columns of `block` with those inputs of the rows at hand.
using ReadInputs = Callback<void(IndexSpan, View)>;
/// `input(j)` gives input j of one row.
using ReadInput = Callback<double(Index)>;

/// What a column may hold, from the strictest to the loosest.
enum class Allowed : std::uint8_t { finite, missing, anything };

/// A feature written as (the weighted sum of some features of another map - shift) scale.
struct Combination {
  struct Term {
    Index feature;
    double weight;
  };
  std::vector<Term> terms = {};
  double shift = 0;
  double scale = 1;
};

/// A feature that is an input whose gaps are filled with its mean.
struct MeanFill {
  Index feature;
  Index input;
};

/// Turns the columns of X into the features that a linear estimator sees, a block of rows at a time, so that the
/// expanded matrix is never held whole. The fitted steps before the estimator are lowered to one such map. An input
/// that is not allowed must either be refused or make some feature not finite.
class FeatureMap : public std::enable_shared_from_this<FeatureMap> {
 public:
  FeatureMap(Index inputs, Index size, std::vector<Band> bands = {})
      : inputs_(inputs), size_(size), layout_(size, std::move(bands)) {}
  virtual ~FeatureMap() = default;

  [[nodiscard]] Index inputs() const { return inputs_; }
  /// The number of features.
  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] const RowLayout& layout() const { return layout_; }

  /// Fills the contiguous columns of `block` with the chosen features.
  virtual void make_columns(ReadInputs read, IndexSpan features, View block) const = 0;
  /// Adds the non-zeros in the bands, with the features numbered from `first`.
  virtual void add_entries(ReadInputs /*read*/, Index /*first*/, RowEntries& /*entries*/) const {}
  /// One feature of one row, without allocating.
  [[nodiscard]] virtual double value(ReadInput input, Index feature) const = 0;
  /// Names the features after the inputs. A category that passes through unchanged keeps its levels.
  [[nodiscard]] virtual std::vector<Column> describe(const std::vector<Column>& inputs) const = 0;
  /// What each input may hold, given what each feature may.
  [[nodiscard]] virtual std::vector<Allowed> allowed_inputs(const std::vector<Allowed>& /*features*/) const {
    return std::vector(to_size(inputs_), Allowed::finite);
  }

  // The rest lets a search share its pass over the data.

  /// How many of the leading features are the inputs themselves.
  [[nodiscard]] virtual Index leading_inputs() const { return 0; }
  /// Whether the features of `other` are the leading ones of this map, whose moments then serve for both.
  [[nodiscard]] virtual bool starts_with(const FeatureMap& /*other*/) const { return false; }

  /// A map of whose features the same steps give only combinations, on whatever subset of this map's training rows they
  /// are fitted. Its moments then serve every fold. It is null if there is none.
  [[nodiscard]] virtual MapPtr basis() const { return nullptr; }
  /// Appends each feature in terms of a `basis` whose features are numbered from `first`.
  virtual void express(const FeatureMap& /*basis*/, Index first, std::vector<Combination>& combinations) const {
    for (Index j = 0; j < size_; ++j) combinations.push_back({{{first + j, 1}}});
  }

  /// Whether the features of every training row are just its inputs.
  [[nodiscard]] virtual bool keeps_training_rows() const { return false; }

  /// Whether fitting without this training row could give other features. The `mean_fills` do not count, nor does a
  /// feature that is zero on all the other rows.
  [[nodiscard]] virtual bool depends_on(ReadInput /*row*/) const { return true; }
  [[nodiscard]] virtual std::vector<MeanFill> mean_fills() const { return {}; }

 protected:
  /// Does the work of `make_columns` for features that are all in bands.
  void spread_entries(ReadInputs read, IndexSpan features, View block) const;

 private:
  Index inputs_;
  Index size_;
  RowLayout layout_;
};

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/data/feature_map.ipp>
#endif
