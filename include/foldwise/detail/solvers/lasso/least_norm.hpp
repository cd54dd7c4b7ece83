#pragma once

#include <foldwise/detail/solvers/lasso/active_set.hpp>
#include <foldwise/detail/solvers/lasso/optimality.hpp>

// The point of least norm in a set that is given by one of its points, some directions, and signs to be kept.
namespace foldwise::detail {

/// The positions in `directions` of each set that is linked by shared coordinates, which are below `coordinates`.
inline std::vector<Indices> linked_directions(const std::vector<SparseSolution>& directions, Index coordinates) {
  Indices leader = consecutive(coordinates);
  const auto leader_of = [&](Index i) {
    while (at(leader, i) != i) i = at(leader, i) = at(leader, at(leader, i));
    return i;
  };
  for (const SparseSolution& direction : directions) {
    for (const Index i : direction.features) at(leader, leader_of(i)) = leader_of(direction.features.front());
  }
  std::vector<Indices> sets(to_size(coordinates));
  for (Index d = 0; d < std::ssize(directions); ++d)
    at(sets, leader_of(at(directions, d).features.front())).push_back(d);
  std::erase_if(sets, [](const Indices& set) { return set.empty(); });
  return sets;
}

/// The rows of the result are an orthonormal basis for the independent columns of `a`.
inline MatrixXd orthonormal_rows(const MatrixXd& a) {
  MatrixXd basis = to_matrix(view(a).transposed());
  // A second round removes what the first lost to the conditioning of `a`.
  for (int round = 0; round < 2; ++round) {
    MatrixXd r = gram(view(basis).transposed());
    if (!cholesky_in_place(r)) r = triangular_factor(to_matrix(view(basis).transposed()));
    solve_transposed(r, view(basis));
  }
  return basis;
}

/// Moves `w` along the columns of `directions` to the least norm at which signs[i] w[i] >= 0 for all i, as it is now.
///
/// With an orthonormal basis Q and S = diag(signs), the answer is w - Q r, where r is the residual of the dual problem:
/// minimise |Q' w - Q' S m|^2 / 2 + (S w) . m over m >= 0. That is a positive lasso, which the active set solves.
inline void move_to_least_norm(std::string_view caller, const MatrixXd& directions, const VectorXd& signs,
                               VectorXd& w) {
  const Index size = w.size();
  const MatrixXd basis = orthonormal_rows(directions);
  MatrixXd residual = product(basis, w);
  const auto moved = [&] {
    VectorXd result = w;
    add_product(result, view(basis).transposed(), residual, -1);
    return result;
  };
  VectorXd result = moved();
  Indices constrained = consecutive(size);
  erase_where(constrained, [&](Index i) { return signs[i] == 0; });
  const double rounding = 1e-12 * norm(w);
  if (std::ranges::any_of(constrained, [&](Index i) { return signs[i] * result[i] < -rounding; })) {
    MatrixXd design = basis;
    for (Index i = 0; i < size; ++i) set_scaled(&design(0, i), signs[i], &design(0, i), design.rows());
    VectorXd margins(size);
    set_products(margins.data(), signs.data(), w.data(), size);
    WorkingSet set{consecutive(size), gram(design), product(view(design).transposed(), residual), norm(w)};

    const ElasticNetPenalty penalty(
        caller, 1, {.penalty_factors = as_span(margins), .positive = true, .max_iterations = 100 * (size + 10)});
    CholeskyFactor face(set);
    const SparseSolution multipliers = ActiveSet(face, set.features, penalty, true).solve(1, constrained).value();
    add_product(residual, select_columns(design, multipliers.features), multipliers.values, -1);
    result = moved();
  }
  // Cutting off more than rounding error would leave the set, so the old point is better than that.
  if (std::ranges::any_of(constrained, [&](Index i) { return signs[i] * result[i] < -1e3 * rounding; })) return;
  for (const Index i : constrained) result[i] = signs[i] * result[i] > rounding ? result[i] : 0;
  w = std::move(result);
}

/// The same for directions that each involve few coordinates. Those that share none are taken separately.
inline void move_to_least_norm(std::string_view caller, const std::vector<SparseSolution>& directions,
                               const VectorXd& signs, VectorXd& w) {
  for (const Indices& linked : linked_directions(directions, w.size())) {
    std::vector<SparseSolution> own;
    for (const Index d : linked) own.push_back(at(directions, d));
    const SolutionBlock block(own, w.size());
    VectorXd values = select(w, block.features);
    move_to_least_norm(caller, block.values, select(signs, block.features), values);
    for (Index i = 0; i < values.size(); ++i) w[at(block.features, i)] = values[i];
  }
}

}  // namespace foldwise::detail
