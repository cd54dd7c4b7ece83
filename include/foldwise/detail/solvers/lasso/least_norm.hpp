#pragma once

#include <foldwise/detail/solvers/lasso/cholesky_factor.hpp>

// These functions find the point of least norm among tied minima, which are given as one minimum, the directions in
// which it can move, and the signs that it must keep.
namespace foldwise::detail {

/// Moves `w` along the columns of `directions` to the least norm at which signs[i] w[i] >= 0 for all i, as it is now.
///
/// With an orthonormal basis Q and S = diag(signs), the answer is w - Q r, where r is the residual of the dual problem:
/// minimise |Q' w - Q' S m|^2 / 2 + (S w) . m over m >= 0. That is a positive lasso, which the active set solves.
inline void move_to_least_norm(std::string_view caller, const MatrixXd& directions, const VectorXd& signs,
                               VectorXd& w) {
  const Index size = w.size();
  MatrixXd basis = to_matrix(view(directions).transposed());
  orthonormalise_rows(basis);
  orthonormalise_rows(basis);  // a second round removes what the first lost to ill conditioning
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
  double worst = 0;  // the greatest violation of a sign
  for (const Index i : constrained) worst = std::max(worst, -signs[i] * result[i]);
  if (worst > rounding) {
    MatrixXd design = basis;
    for (Index i = 0; i < size; ++i) set_scaled(&design(0, i), signs[i], &design(0, i), design.rows());
    VectorXd margins(size);
    set_products(margins.data(), signs.data(), w.data(), size);
    WorkingSet set{consecutive(size), gram(design), product(view(design).transposed(), residual), norm(w)};

    const ElasticNetPenalty penalty(
        caller, 1, {.penalty_factors = as_span(margins), .positive = true, .max_iterations = 100 * (size + 10)});
    CholeskyFactor factor(set);
    const SparseSolution multipliers = ActiveSet(factor, set.features, penalty, true).solve(1, constrained).value();
    add_product(residual, select_columns(design, multipliers.features),
                {multipliers.values.data(), multipliers.size(), 1, 1, 0}, -1);
    result = moved();
  }
  for (const Index i : constrained) {
    // Clipping more than rounding error would change the fit, so the old point is kept instead.
    if (signs[i] * result[i] < -1e3 * rounding) return;
    if (!(signs[i] * result[i] > rounding)) result[i] = 0;
  }
  w = std::move(result);
}

/// Does the same for sparse directions. Groups of them that share no coordinate are solved separately.
inline void move_to_least_norm(std::string_view caller, const std::vector<SparseSolution>& directions,
                               const VectorXd& signs, VectorXd& w) {
  // Union-find joins the coordinates that share a direction.
  Indices leader = consecutive(w.size());
  const auto leader_of = [&](Index i) {
    while (at(leader, i) != i) i = at(leader, i) = at(leader, at(leader, i));
    return i;
  };
  for (const SparseSolution& direction : directions) {
    for (const Index i : direction.features) at(leader, leader_of(i)) = leader_of(direction.features.front());
  }
  std::vector<Indices> groups(to_size(w.size()));
  for (Index d = 0; d < std::ssize(directions); ++d)
    at(groups, leader_of(at(directions, d).features.front())).push_back(d);
  for (const Indices& linked : groups) {
    if (linked.empty()) continue;
    std::vector<SparseSolution> own;
    for (const Index d : linked) own.push_back(at(directions, d));
    const SolutionBlock block(own, w.size());
    VectorXd values = select(w, block.features);
    move_to_least_norm(caller, block.values, select(signs, block.features), values);
    for (Index i = 0; i < values.size(); ++i) w[at(block.features, i)] = values[i];
  }
}

/// The sets of features whose columns are multiples of one another and cost the same penalty for the same fit, as words
/// that occur in just one document do. They are found by their products with random vectors, in one pass over X.
class RepeatedColumns {
 public:
  /// Borrows the problem.
  RepeatedColumns(const CentredProblem& problem, const ElasticNetPenalty& penalty)
      : problem_(problem), set_of_(to_size(problem.features()), -1), signs_(filled(problem.features(), 1)) {
    MatrixXd probes(problem.rows(), 2);
    Random random(0);
    for (Index i = 0; i < probes.size(); ++i) probes.data()[i] = random.symmetric();
    const MatrixXd products = problem.columns().correlate(probes);
    for (const Index j : problem.varying()) signs_[j] = products(0, j) < 0 && !penalty.settings().positive ? -1 : 1;
    const auto projection = [&](Index j, Index probe) { return signs_[j] * products(probe, j) / problem.norms()[j]; };
    const auto penalty_per_length = [&](Index j) { return penalty.l1(j) / problem.norms()[j]; };
    constexpr double rounding = 1e-11;

    Indices order = problem.varying();
    erase_where(order, [&](Index j) { return penalty.l2(j) > 0; });
    std::vector<double> keys;
    for (const Index j : order) keys.push_back(-projection(j, 0));
    order = select(order, descending_order(keys));
    for (auto first = order.begin(); first != order.end(); ++first) {
      if (at(set_of_, *first) >= 0) continue;
      Indices members;
      for (auto other = first; other != order.end() && projection(*other, 0) - projection(*first, 0) <= rounding;
           ++other) {
        if (std::abs(projection(*other, 1) - projection(*first, 1)) <= rounding &&
            std::abs(penalty_per_length(*other) - penalty_per_length(*first)) <=
                rounding * penalty_per_length(*first) &&
            at(set_of_, *other) < 0)
          members.push_back(*other);
      }
      if (members.size() < 2) continue;
      for (const Index j : members) at(set_of_, j) = std::ssize(sets_);
      sets_.push_back(std::move(members));
    }
  }

  /// Shares each set's part of the fit among its members, in the way that has the least norm.
  void share(SparseSolution& solution, Index outputs) const {
    VectorXd totals = filled(std::ssize(sets_) * outputs, 0);
    SparseSolution result;
    for (Index i = 0; i < solution.size(); ++i) {
      const Index coordinate = at(solution.features, i);
      const Index j = coordinate / outputs;
      if (at(set_of_, j) >= 0) {
        totals[at(set_of_, j) * outputs + coordinate % outputs] += signed_length(j) * at(solution.values, i);
      } else {
        result.add(coordinate, at(solution.values, i));
      }
    }
    for (Index place = 0; place < totals.size(); ++place) {
      if (totals[place] == 0) continue;
      double squares = 0;
      for (const Index j : at(sets_, place / outputs)) squares += square(signed_length(j));
      for (const Index j : at(sets_, place / outputs))
        result.add(j * outputs + place % outputs, totals[place] * (signed_length(j) / squares));
    }
    solution = std::move(result);
  }

 private:
  [[nodiscard]] double signed_length(Index feature) const { return signs_[feature] * problem_.norms()[feature]; }

  const CentredProblem& problem_;
  std::vector<Indices> sets_;
  Indices set_of_;  ///< By feature; -1 if it has no repeat.
  VectorXd signs_;
};

}  // namespace foldwise::detail
