#pragma once

#include <foldwise/detail/algebra/triangular.hpp>
#include <foldwise/detail/data/summarise.hpp>

namespace foldwise::detail {

/// The Cholesky factor of well-conditioned moments is as good as a factor from QR, at a third of the price.
inline std::optional<FactorSummary> accurate_factor(MomentSummary moments) {
  constexpr double greatest_condition = 1e5;
  MatrixXd& r = moments.scatter.values;
  const VectorXd lengths = square_roots(to_matrix(diagonal_of(r)));
  mirror_lower(r);
  if (!cholesky_in_place(r) || !(inverse_gram_norm(r, lengths) <= greatest_condition)) return std::nullopt;
  clear_below_diagonal(r);
  FactorSummary factor(0);
  factor.centre = std::move(moments.centre);
  factor.scatter.values = std::move(r);
  return factor;
}

inline MomentSummary moments_of(const FactorSummary& factor) {
  MomentSummary moments(0);
  moments.centre = factor.centre;
  moments.scatter.values = gram(factor.scatter.values);
  return moments;
}

/// The triangular factor of all the columns, for each group of rows.
inline std::vector<FactorSummary> factor_groups(const Dataset& data, std::span<const IndexSpan> groups) {
  if (groups.empty()) return {};
  const Indices columns = consecutive(data.columns());
  std::vector<FactorSummary> factors;
  for (MomentSummary& moments : Summariser<CrossProducts>::run(data, groups, columns)) {
    std::optional<FactorSummary> factor = accurate_factor(std::move(moments));
    if (!factor) return Summariser<Triangle>::run(data, groups, columns);
    factors.push_back(std::move(*factor));
  }
  return factors;
}

}  // namespace foldwise::detail
