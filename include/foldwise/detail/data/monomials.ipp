#include <foldwise/detail/base/messages.hpp>
#include <foldwise/detail/data/monomials.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY Index Monomials::checked_count(std::string_view caller, Index inputs, Index degree,
                                              bool distinct_factors) {
  if (degree < 0 || degree > most_degree) reject(caller, "degree is ", degree, "; it must be from 0 to ", most_degree);
  const double columns = count(inputs, degree, distinct_factors);
  if (degree > 1 && columns > most_columns) {
    reject(caller, "degree ", degree, " on ", inputs, " columns gives ", to_text(columns, 15),
           " columns; the limit is ", most_columns);
  }
  return degree > 1 ? static_cast<Index>(std::round(columns)) : degree * inputs;
}

FOLDWISE_ENTRY Monomials::Monomials(std::string_view caller, Index inputs, Index degree, bool distinct_factors)
    : FeatureMap(inputs, checked_count(caller, inputs, degree, distinct_factors)),
      degree_(degree),
      distinct_factors_(distinct_factors) {
  for (Index j = 0; degree > 0 && j < inputs; ++j) terms_.push_back({no_parent, j});
  Index first = 0;
  for (Index d = 2; d <= degree; ++d) {
    for (const Index last = std::ssize(terms_); first < last; ++first) {
      for (Index j = at(terms_, first).factor + (distinct_factors ? 1 : 0); j < inputs; ++j)
        terms_.push_back({first, j});
    }
  }
}

FOLDWISE_ENTRY double Monomials::count(Index inputs, Index degree, bool distinct_factors) {
  double total = 0;
  double of_degree = 1;
  for (Index d = 1; d <= degree; ++d) {
    of_degree = of_degree * to_double(distinct_factors ? inputs - d + 1 : inputs + d - 1) / to_double(d);
    total += of_degree;
  }
  return total;
}

FOLDWISE_ENTRY Index Monomials::times(Index column, Index input) const {
  const auto is_earlier = [&](const Term& term) {
    return term.parent != column ? term.parent < column : term.factor < input;
  };
  return std::partition_point(terms_.begin(), terms_.end(), is_earlier) - terms_.begin();
}

FOLDWISE_ENTRY std::vector<Column> Monomials::products_of(const std::vector<Column>& inputs) const {
  std::vector<Column> result(to_size(size()));
  for (Index j = 0; j < size(); ++j) {
    Indices factors;
    for_each_factor(j, [&](Index k) { factors.push_back(k); });
    for (auto first = factors.begin(); first != factors.end();) {
      const auto last = std::upper_bound(first, factors.end(), *first);
      const std::string& name = at(inputs, *first).name;
      const bool enclose = last - first > 1 && name.find_first_of("*^") != std::string::npos;
      at(result, j).name += join({first == factors.begin() ? "" : "*", enclose ? "(" : "", name, enclose ? ")" : "",
                                  last - first > 1 ? join({"^", last - first}) : ""});
      first = last;
    }
  }
  return result;
}

}  // namespace foldwise::detail
