#pragma once

#include <foldwise/detail/data/feature_map.hpp>
#include <foldwise/detail/kernels/vector_kernels.hpp>
#include <string_view>

namespace foldwise::detail {

/// The products of input columns up to a degree, ordered by degree and then lexicographically. The table of a lower
/// degree is therefore the start of this one.
class Monomials final : public FeatureMap {
 public:
  static constexpr Index most_columns = 1'000'000;
  static constexpr Index most_degree = 1'000;

  Monomials(std::string_view caller, Index inputs, Index degree, bool distinct_factors);

  /// The size of a table, in floating point, which cannot wrap round.
  static double count(Index inputs, Index degree, bool distinct_factors);

  [[nodiscard]] Index degree() const { return degree_; }
  [[nodiscard]] bool distinct_factors() const { return distinct_factors_; }
  [[nodiscard]] Index leading_inputs() const override { return degree_ > 0 ? inputs() : 0; }

  /// Calls `visit(input)` for each factor of a column, in ascending order.
  template <class Visit>
  void for_each_factor(Index column, const Visit& visit) const {
    const Term& term = at(terms_, column);
    if (term.parent != no_parent) for_each_factor(term.parent, visit);
    visit(term.factor);
  }

  /// The column that is `column` times an input which is not before its last factor. A column of -1 stands for 1.
  [[nodiscard]] Index times(Index column, Index input) const;

  [[nodiscard]] bool starts_with(const FeatureMap& other) const override {
    const auto* lower = dynamic_cast<const Monomials*>(&other);
    return lower != nullptr && lower->size() <= size() &&
           std::equal(lower->terms_.begin(), lower->terms_.end(), terms_.begin());
  }

  [[nodiscard]] MapPtr basis() const override { return shared_from_this(); }
  [[nodiscard]] bool depends_on(ReadInput /*row*/) const override { return false; }

  [[nodiscard]] std::vector<Column> describe(const std::vector<Column>& inputs) const override {
    return products_of(inputs);
  }

  [[nodiscard]] double value(ReadInput input, Index feature) const override {
    double product = 1;
    for_each_factor(feature, [&](Index k) { product *= input(k); });
    return product;
  }

  void make_columns(ReadInputs read, IndexSpan features, View block) const override {
    Scratch scratch;
    const View inputs = scratch.block(block.rows, this->inputs());
    read(consecutive(inputs.cols), inputs);
    for (Index j = 0; j < block.cols; ++j) {
      double* column = block.column(j);
      const double* so_far = nullptr;
      for_each_factor(at(features, j), [&](Index input) {
        if (so_far != nullptr) set_products(column, so_far, inputs.column(input), block.rows);
        so_far = so_far != nullptr ? column : inputs.column(input);
      });
      if (so_far != column) std::copy_n(so_far, block.rows, column);
    }
  }

 private:
  /// A column is an earlier one, its parent, times an input.
  struct Term {
    Index parent;
    Index factor;
    friend bool operator==(const Term&, const Term&) = default;
  };
  static constexpr Index no_parent = -1;

  static Index checked_count(std::string_view caller, Index inputs, Index degree, bool distinct_factors);
  /// Such as "hp^2" and "hp*weight".
  [[nodiscard]] std::vector<Column> products_of(const std::vector<Column>& inputs) const;

  Index degree_;
  bool distinct_factors_;
  std::vector<Term> terms_;
};

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/data/monomials.ipp>
#endif
