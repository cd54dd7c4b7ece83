#pragma once

#include <foldwise/detail/base/arrays.hpp>
#include <foldwise/detail/base/messages.hpp>

namespace foldwise::detail {

/// The products of input columns up to a degree, ordered by degree and then lexicographically. The table of a lower
/// degree is therefore the start of this one.
class Monomials {
 public:
  static constexpr Index most_columns = 1'000'000;
  static constexpr Index most_degree = 1'000;

  Monomials(std::string_view caller, Index inputs, Index degree, bool distinct_factors)
      : inputs_(inputs), degree_(degree), distinct_factors_(distinct_factors) {
    if (degree < 0 || degree > most_degree)
      reject(caller, "degree is ", degree, "; it must be from 0 to ", most_degree);
    const double columns = count(inputs, degree, distinct_factors);
    if (degree > 1 && columns > most_columns) {
      reject(caller, "degree ", degree, " on ", inputs, " columns gives ", to_text(columns, 15),
             " columns; the limit is ", most_columns);
    }
    for (Index j = 0; degree > 0 && j < inputs; ++j) terms_.push_back({no_parent, j});
    Index first = 0;
    for (Index d = 2; d <= degree; ++d) {
      for (const Index last = size(); first < last; ++first) {
        for (Index j = at(terms_, first).factor + (distinct_factors ? 1 : 0); j < inputs; ++j)
          terms_.push_back({first, j});
      }
    }
  }

  /// The size of a table, in floating point, which cannot wrap round.
  static double count(Index inputs, Index degree, bool distinct_factors) {
    double total = 0;
    double of_degree = 1;
    for (Index d = 1; d <= degree; ++d) {
      of_degree = of_degree * to_double(distinct_factors ? inputs - d + 1 : inputs + d - 1) / to_double(d);
      total += of_degree;
    }
    return total;
  }

  [[nodiscard]] Index inputs() const { return inputs_; }
  [[nodiscard]] Index degree() const { return degree_; }
  [[nodiscard]] bool distinct_factors() const { return distinct_factors_; }
  [[nodiscard]] Index size() const { return std::ssize(terms_); }

  /// Calls `visit(input)` for each factor of a column, in ascending order.
  template <class Visit>
  void for_each_factor(Index column, const Visit& visit) const {
    const Term& term = at(terms_, column);
    if (term.parent != no_parent) for_each_factor(term.parent, visit);
    visit(term.factor);
  }

  /// The column that is `column` times an input which is not before its last factor. A column of -1 stands for 1.
  [[nodiscard]] Index times(Index column, Index input) const {
    const auto key = [](const Term& term) { return std::pair(term.parent, term.factor); };
    return std::ranges::lower_bound(terms_, std::pair(column, input), {}, key) - terms_.begin();
  }

  [[nodiscard]] bool starts_with(const Monomials& other) const {
    return other.size() <= size() && std::equal(other.terms_.begin(), other.terms_.end(), terms_.begin());
  }

 private:
  /// A column is an earlier one, its parent, times an input.
  struct Term {
    Index parent;
    Index factor;
    friend bool operator==(const Term&, const Term&) = default;
  };
  static constexpr Index no_parent = -1;

  Index inputs_;
  Index degree_;
  bool distinct_factors_;
  std::vector<Term> terms_;
};

}  // namespace foldwise::detail
