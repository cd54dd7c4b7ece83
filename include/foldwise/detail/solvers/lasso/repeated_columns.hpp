#pragma once

#include <foldwise/detail/base/random.hpp>
#include <foldwise/detail/solvers/lasso/penalty.hpp>

namespace foldwise::detail {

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
