#pragma once

#include <foldwise/detail/solvers/lasso/least_norm.hpp>

namespace foldwise::detail {

/// Replaces minima of an l1-penalised loss by the minimum of least norm, so that the answer does not depend on the
/// route by which a solver came.
///
/// All minima have the same fitted values, and so the same correlations with the residual. They differ only on the
/// coordinates whose correlation is at its bound (the equicorrelation set), by combinations of those columns that
/// vanish and leave the penalty as it is. With several outputs, adding the same to all of them changes nothing either.
class TiedMinima {
 public:
  /// Borrows the problem, which is centred on its means, and the penalty. `scale` is the length of the targets.
  TiedMinima(const CentredProblem& problem, const ElasticNetPenalty& penalty, Index outputs, double scale)
      : problem_(problem), penalty_(penalty), outputs_(outputs), scale_(scale) {}

  /// Whether minima can be tied at all. A ridge on every feature makes the minimum unique.
  static bool are_possible(const ElasticNetSettings& settings, double alpha) {
    return alpha == 0 || settings.l1_ratio == 1 || settings.has_factor(0);
  }

  /// Records the ties of the solution at `position` in the path. `correlations` are the negative gradient of the loss,
  /// outputs x features, and only the ascending `suspects` among the features can be at their bound. `is_independent`
  /// says that the solution's own columns are known to be linearly independent.
  void note(Index position, double alpha, const SparseSolution& solution, ConstView correlations, IndexSpan suspects,
            bool is_independent) {
    if (!are_possible(penalty_.settings(), alpha)) return;
    Tie tie{position, alpha};
    double error = 0;  // of a correlation, per unit of length
    double terms = scale_;
    for (Index i = 0; i < solution.size(); ++i) {
      const Index c = at(solution.features, i);
      terms += std::abs(at(solution.values, i)) * length(c);
      if (at(solution.values, i) == 0 || !has_no_ridge(c, alpha)) continue;
      tie.support.push_back(c);
      const double due = std::copysign(l1(c, alpha), at(solution.values, i));
      error = std::max(error, std::abs(correlations(c % outputs_, c / outputs_) - due) / length(c));
    }
    error = 10 * error + correlation_rounding * terms;
    sort_ascending(tie.support);
    SparseSolution at_bound;
    std::vector<double> closeness;
    for (Index i = 0; can_factor(std::ssize(tie.support)) && i < std::ssize(suspects) * outputs_; ++i) {
      const Index c = at(suspects, i / outputs_) * outputs_ + i % outputs_;
      const double correlation = correlations(c % outputs_, c / outputs_);
      const double shortfall = (l1(c, alpha) - penalty_.steepness(correlation)) / length(c);
      if (shortfall > error + tolerance * l1(c, alpha) / length(c) || !has_no_ridge(c, alpha)) continue;
      if (is_in(tie.support, c)) continue;
      at_bound.add(c, penalty_.settings().positive || correlation >= 0 ? 1 : -1);
      closeness.push_back(-shortfall);
    }
    for (const Index i : descending_order(closeness))
      tie.at_bound.add(at(at_bound.features, i), at(at_bound.values, i));
    if (!tie.support.empty() && !(is_independent && closeness.empty())) ties_.push_back(std::move(tie));
  }

  /// Replaces the solutions that were noted. Returns false if none had a tie.
  bool resolve(std::span<SparseSolution> path) {
    const WorkingSet set = working_set();
    CholeskyFactor factor(set);
    factor.set_ridge(filled(std::ssize(set.features), 0));
    bool found = false;
    Indices too_large;
    for (const Tie& tie : ties_) {
      if (can_factor(tie.size())) {
        found = resolve(tie, set, factor, at(path, tie.position)) || found;
      } else {
        too_large.push_back(tie.position);
      }
    }
    if (too_large.empty()) return found;
    const RepeatedColumns repeats(problem_, penalty_);
    for (const Index position : too_large) repeats.share(at(path, position), outputs_);
    return true;
  }

 private:
  /// Penalties, and parts of a combination, that differ by less than this share are taken to be equal.
  static constexpr double tolerance = 1e-8;

  /// The equicorrelation set of one solution.
  struct Tie {
    Index position;
    double alpha;
    Indices support = {};
    SparseSolution at_bound = {};  ///< The zeros that could move, closest to their bound first, with their signs.

    [[nodiscard]] Index size() const { return std::ssize(support) + at_bound.size(); }
  };

  /// Whether so many coordinates can be factored quickly. Beyond that, only repeated columns are recognised as tied.
  [[nodiscard]] bool can_factor(Index coordinates) const {
    return coordinates <= (problem_.data().is_sparse() ? 1000 : 4096);
  }

  [[nodiscard]] double length(Index coordinate) const { return problem_.norms()[coordinate / outputs_]; }
  [[nodiscard]] double l1(Index coordinate, double alpha) const { return alpha * penalty_.l1(coordinate / outputs_); }
  [[nodiscard]] bool has_no_ridge(Index coordinate, double alpha) const {
    return alpha * penalty_.l2(coordinate / outputs_) == 0;
  }

  /// The ascending coordinates of all the ties that will be factored, with their products.
  [[nodiscard]] WorkingSet working_set() const {
    WorkingSet set;
    for (const Tie& tie : ties_) {
      if (!can_factor(tie.size())) continue;
      for (const Index c : tie.support) set.features.push_back(c);
      for (const Index c : tie.at_bound.features) set.features.push_back(c);
    }
    if (set.features.empty()) return set;
    sort_distinct(set.features);
    Indices features = set.features;
    for (Index& c : features) c /= outputs_;
    Indices places = features;
    sort_distinct(features);
    set.gram = problem_.set().has_moments() ? problem_.gram(features) : problem_.columns().cross(features, features);
    if (outputs_ == 1) return set;
    for (Index& feature : places) feature = place_in(features, feature);
    set.gram = select(set.gram, places, places);
    for (Index j = 0; j < set.gram.cols(); ++j) {
      for (Index i = 0; i < set.gram.rows(); ++i)
        set.gram(i, j) *=
            ((at(set.features, i) - at(set.features, j)) % outputs_ == 0 ? 1 : 0) - 1 / to_double(outputs_);
    }
    return set;
  }

  /// Makes the active columns a basis for the support of the `tie`, and then for the rest. Returns the dependent slots.
  static Indices choose_basis(const Tie& tie, const WorkingSet& set, CholeskyFactor& factor) {
    for (Index position = factor.size() - 1; position >= 0; --position) {
      if (!is_in(tie.support, at(set.features, at(factor.active(), position)))) factor.remove(position);
    }
    Indices slot_list;
    for (const Index c : tie.support) slot_list.push_back(place_in(set.features, c));
    for (const Index c : tie.at_bound.features) slot_list.push_back(place_in(set.features, c));
    const auto drop_active = [&] {
      Indices active = factor.active();
      sort_ascending(active);
      erase_where(slot_list, [&](Index slot) { return is_in(active, slot); });
    };
    drop_active();
    factor.append(slot_list);
    drop_active();
    return slot_list;
  }

  /// The combinations, by slot, of each `dependent` column with the basis that change neither the fit nor the penalty,
  /// whose gradient is `slopes`.
  static std::vector<SparseSolution> free_directions(const WorkingSet& set, const CholeskyFactor& factor,
                                                     const Indices& dependent, const VectorXd& slopes) {
    const MatrixXd combinations = factor.regressions(dependent);
    std::vector<SparseSolution> directions;
    for (Index k = 0; k < combinations.cols(); ++k) {
      const Index slot = at(dependent, k);
      SparseSolution direction{{slot}, {1}};
      double remainder = set.gram(slot, slot);
      double lengths = factor.length(slot);
      double slope = slopes[slot];
      double slope_terms = std::abs(slope);
      for (Index i = 0; i < combinations.rows(); ++i) {
        const Index other = at(factor.active(), i);
        const double part = combinations(i, k);
        remainder -= part * set.gram(other, slot);
        if (square(part) * set.gram(other, other) <= square(tolerance) * set.gram(slot, slot)) continue;
        direction.add(other, -part);
        lengths += std::abs(part) * factor.length(other);
        slope -= part * slopes[other];
        slope_terms += std::abs(part * slopes[other]);
      }
      if (remainder <= correlation_rounding * square(lengths) && std::abs(slope) <= tolerance * slope_terms)
        directions.push_back(std::move(direction));
    }
    return directions;
  }

  /// The Gram matrix shows that a combination vanishes only to half the digits, so a long move is checked on the rows.
  [[nodiscard]] bool keeps_fit(const WorkingSet& set, const VectorXd& move) const {
    double travel = 0;
    for (Index slot = 0; slot < move.size(); ++slot) travel += std::abs(move[slot]) * length(at(set.features, slot));
    if (travel <= 1e3 * scale_) return true;
    if (outputs_ > 1 || !problem_.data().x->has_rows()) return false;
    VectorXd change = filled(problem_.rows(), 0);
    problem_.columns().add_combination(change, set.features, move, 1);
    return norm(change) <= 1e-6 * scale_;
  }

  bool resolve(const Tie& tie, const WorkingSet& set, CholeskyFactor& factor, SparseSolution& solution) const {
    const Index size = std::ssize(set.features);
    const Indices dependent = choose_basis(tie, set, factor);
    if (dependent.empty()) return false;

    SparseSolution result;  // it begins with the coordinates that have a ridge, and so cannot move
    VectorXd w = filled(size, 0);
    VectorXd signs = w;
    VectorXd slopes = w;
    const auto set_sign = [&](Index c, double sign) {
      const Index slot = place_in(set.features, c);
      slopes[slot] = sign * l1(c, tie.alpha);
      signs[slot] = slopes[slot] != 0 || penalty_.settings().positive ? sign : 0;
    };
    for (Index i = 0; i < tie.at_bound.size(); ++i) set_sign(at(tie.at_bound.features, i), at(tie.at_bound.values, i));
    for (Index i = 0; i < solution.size(); ++i) {
      const Index c = at(solution.features, i);
      const double value = at(solution.values, i);
      if (value == 0) continue;
      if (has_no_ridge(c, tie.alpha)) {
        w[place_in(set.features, c)] = value;
        set_sign(c, std::copysign(1.0, value));
      } else {
        result.add(c, value);
      }
    }

    const std::vector<SparseSolution> directions = free_directions(set, factor, dependent, slopes);
    VectorXd move = w;
    move_to_least_norm(problem_.data().caller, directions, signs, w);
    add_scaled(move, -1, w);
    if (directions.empty() || !keeps_fit(set, move)) return false;
    for (Index slot = 0; slot < size; ++slot) {
      if (w[slot] != 0) result.add(at(set.features, slot), w[slot]);
    }
    solution = std::move(result);
    return true;
  }

  const CentredProblem& problem_;
  const ElasticNetPenalty& penalty_;
  Index outputs_;
  double scale_;
  std::vector<Tie> ties_;
};

}  // namespace foldwise::detail
