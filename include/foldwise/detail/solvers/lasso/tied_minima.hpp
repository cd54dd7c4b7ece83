#pragma once

#include <foldwise/detail/solvers/lasso/least_norm.hpp>
#include <foldwise/detail/solvers/lasso/repeated_columns.hpp>

namespace foldwise::detail {

/// Replaces minima of an l1-penalised loss by the minimum of least norm, so that the answer does not depend on the
/// route by which a solver came.
///
/// All minima have the same fitted values, and so the same correlations with the residual. They differ only on the
/// coordinates whose correlation is at its bound, the equicorrelation set, along combinations of those columns that
/// vanish and leave the penalty as it is. Coordinate j `outputs` + k is feature j's coefficient for output k. With
/// several outputs, adding the same to all of them changes nothing either.
class TiedMinima {
 public:
  /// Borrows the problem, which is centred on its means, and the penalty. `scale` is the length of the targets.
  TiedMinima(const CentredProblem& problem, const ElasticNetPenalty& penalty, Index outputs, double scale)
      : problem_(problem), penalty_(penalty), outputs_(outputs), scale_(scale) {}

  /// A ridge on every feature makes the minimum unique.
  static bool are_possible(const ElasticNetSettings& settings, double alpha) {
    return alpha == 0 || settings.l1_ratio == 1 || std::ranges::count(settings.penalty_factors, 0.0) > 0;
  }

  /// Whether so many coordinates can be factored. Beyond that, only repeated columns are recognised as tied.
  [[nodiscard]] bool can_factor(Index coordinates) const {
    return coordinates <= (problem_.data().sparse() != nullptr ? 1000 : 4096);
  }

  /// Notes the solution at `position` in the path. `correlations` are the negative gradient of the loss, outputs x
  /// features, and only the `suspects` among the features can be at their bound. `is_independent` says that the
  /// solution's own columns are known to be.
  void note(Index position, double alpha, const SparseSolution& solution, ConstView correlations, IndexSpan suspects,
            bool is_independent) {
    if (!are_possible(penalty_.settings(), alpha)) return;
    Tie tie{position, alpha};
    double error = 0;  // of a correlation, per unit of length
    double terms = scale_;
    for (Index i = 0; i < solution.values.size(); ++i) {
      const Index c = at(solution.features, i);
      terms += std::abs(solution.values[i]) * length(c);
      if (solution.values[i] == 0 || !is_flat(c, alpha)) continue;
      tie.support.push_back(c);
      const double due = std::copysign(l1(c, alpha), solution.values[i]);
      error = std::max(error, std::abs(correlations(c % outputs_, c / outputs_) - due) / length(c));
    }
    error = 10 * error + correlation_rounding * terms;
    sort_ascending(tie.support);
    for (Index i = 0; can_factor(std::ssize(tie.support)) && i < std::ssize(suspects) * outputs_; ++i) {
      const Index c = at(suspects, i / outputs_) * outputs_ + i % outputs_;
      const double correlation = correlations(c % outputs_, c / outputs_);
      const double shortfall = (l1(c, alpha) - penalty_.draw(correlation)) / length(c);
      if (shortfall > error + tolerance * l1(c, alpha) / length(c) || !is_flat(c, alpha)) continue;
      if (is_in(tie.support, c)) continue;
      tie.at_bound.push_back({c, penalty_.settings().positive || correlation >= 0 ? 1.0 : -1.0, shortfall});
    }
    std::sort(tie.at_bound.begin(), tie.at_bound.end(), [](const Zero& a, const Zero& b) {
      return a.shortfall != b.shortfall ? a.shortfall < b.shortfall : a.coordinate < b.coordinate;
    });
    if (!tie.support.empty() && !(is_independent && tie.at_bound.empty())) ties_.push_back(std::move(tie));
  }

  /// Replaces the solutions that were noted. Returns false if none had a tie.
  bool resolve(std::span<SparseSolution> path) {
    const WorkingSet set = working_set();
    CholeskyFactor face(set);
    face.set_ridge(filled(std::ssize(set.features), 0));
    std::optional<RepeatedColumns> repeats;
    bool found = false;
    for (const Tie& tie : ties_) {
      if (can_factor(tie.size())) {
        found = resolve(tie, set, face, at(path, tie.position)) || found;
      } else {
        if (!repeats) repeats.emplace(problem_, penalty_);
        repeats->share(at(path, tie.position), outputs_);
      }
    }
    return found || repeats.has_value();
  }

 private:
  /// Penalties, and parts of a combination, that differ by less than this share are taken to be equal.
  static constexpr double tolerance = 1e-8;

  /// A coordinate at zero that could take this sign at no cost.
  struct Zero {
    Index coordinate;
    double sign;
    double shortfall;  ///< Of its correlation from the bound.
  };

  /// The equicorrelation set of one solution.
  struct Tie {
    Index position;
    double alpha;
    Indices support = {};
    std::vector<Zero> at_bound = {};

    [[nodiscard]] Index size() const { return std::ssize(support) + std::ssize(at_bound); }
  };

  [[nodiscard]] double length(Index coordinate) const { return problem_.norms()[coordinate / outputs_]; }
  [[nodiscard]] double l1(Index coordinate, double alpha) const { return alpha * penalty_.l1(coordinate / outputs_); }
  [[nodiscard]] bool is_flat(Index coordinate, double alpha) const {
    return alpha * penalty_.l2(coordinate / outputs_) == 0;
  }

  /// The ascending coordinates of all the ties that will be factored, with their products.
  [[nodiscard]] WorkingSet working_set() const {
    WorkingSet set;
    for (const Tie& tie : ties_) {
      if (!can_factor(tie.size())) continue;
      set.features.insert(set.features.end(), tie.support.begin(), tie.support.end());
      for (const Zero& zero : tie.at_bound) set.features.push_back(zero.coordinate);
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

  /// Makes the face a basis for the slots of the `support`, extended to those `at_bound`. Returns the other slots.
  static Indices factor(CholeskyFactor& face, const Indices& support, const Indices& at_bound) {
    for (Index position = std::ssize(face.active()) - 1; position >= 0; --position) {
      if (!is_in(support, at(face.active(), position))) face.remove(position);
    }
    const auto inactive = [&](Indices slots) {
      Indices active = face.active();
      sort_ascending(active);
      erase_where(slots, [&](Index slot) { return is_in(active, slot); });
      return slots;
    };
    Indices slots = inactive(support);
    slots.insert(slots.end(), at_bound.begin(), at_bound.end());
    face.append(slots);
    return inactive(std::move(slots));
  }

  /// The combinations, by slot, of each `dependent` column with the basis that change neither the fit nor the penalty,
  /// whose gradient is `slopes`.
  static std::vector<SparseSolution> free_directions(const WorkingSet& set, const CholeskyFactor& face,
                                                     const Indices& dependent, const VectorXd& slopes) {
    const MatrixXd combinations = face.regressions(dependent);
    std::vector<SparseSolution> directions;
    for (Index k = 0; k < combinations.cols(); ++k) {
      const Index slot = at(dependent, k);
      Indices slots{slot};
      std::vector<double> values{1};
      double remainder = set.gram(slot, slot);
      double lengths = face.length(slot);
      double slope = slopes[slot];
      double slope_terms = std::abs(slope);
      for (Index i = 0; i < combinations.rows(); ++i) {
        const Index other = at(face.active(), i);
        const double part = combinations(i, k);
        remainder -= part * set.gram(other, slot);
        if (square(part) * set.gram(other, other) <= square(tolerance) * set.gram(slot, slot)) continue;
        slots.push_back(other);
        values.push_back(-part);
        lengths += std::abs(part) * face.length(other);
        slope -= part * slopes[other];
        slope_terms += std::abs(part * slopes[other]);
      }
      if (remainder <= correlation_rounding * square(lengths) && std::abs(slope) <= tolerance * slope_terms)
        directions.push_back({std::move(slots), Numbers(values)});
    }
    return directions;
  }

  /// Products tell a vanishing combination only to half the digits, so a very long move is checked against the rows.
  [[nodiscard]] bool keeps_fit(const WorkingSet& set, const VectorXd& move) const {
    double travel = 0;
    for (Index slot = 0; slot < move.size(); ++slot) travel += std::abs(move[slot]) * length(at(set.features, slot));
    if (travel <= 1e3 * scale_) return true;
    if (outputs_ > 1 || !problem_.data().x->has_rows()) return false;
    VectorXd change = filled(problem_.rows(), 0);
    problem_.columns().add_combination(change, set.features, move, 1);
    return norm(change) <= 1e-6 * scale_;
  }

  bool resolve(const Tie& tie, const WorkingSet& set, CholeskyFactor& face, SparseSolution& solution) const {
    const Index size = std::ssize(set.features);
    Indices support;
    Indices at_bound;
    for (const Index c : tie.support) support.push_back(place_in(set.features, c));
    for (const Zero& zero : tie.at_bound) at_bound.push_back(place_in(set.features, zero.coordinate));
    const Indices dependent = factor(face, support, at_bound);
    if (dependent.empty()) return false;

    Indices coordinates;  // of the result, beginning with those that have a ridge
    std::vector<double> values;
    VectorXd w = filled(size, 0);
    VectorXd signs = w;
    VectorXd slopes = w;
    const auto set_sign = [&](Index c, double sign) {
      const Index slot = place_in(set.features, c);
      slopes[slot] = sign * l1(c, tie.alpha);
      signs[slot] = slopes[slot] != 0 || penalty_.settings().positive ? sign : 0;
    };
    for (const Zero& zero : tie.at_bound) set_sign(zero.coordinate, zero.sign);
    for (Index i = 0; i < solution.values.size(); ++i) {
      const Index c = at(solution.features, i);
      if (solution.values[i] == 0) continue;
      if (is_flat(c, tie.alpha)) {
        w[place_in(set.features, c)] = solution.values[i];
        set_sign(c, std::copysign(1.0, solution.values[i]));
      } else {
        coordinates.push_back(c);
        values.push_back(solution.values[i]);
      }
    }

    const std::vector<SparseSolution> directions = free_directions(set, face, dependent, slopes);
    VectorXd move = w;
    move_to_least_norm(problem_.data().caller, directions, signs, w);
    add_scaled(move, -1, w);
    if (directions.empty() || !keeps_fit(set, move)) return false;
    for (Index slot = 0; slot < size; ++slot) {
      if (w[slot] == 0) continue;
      coordinates.push_back(at(set.features, slot));
      values.push_back(w[slot]);
    }
    solution = {std::move(coordinates), Numbers(values)};
    return true;
  }

  const CentredProblem& problem_;
  const ElasticNetPenalty& penalty_;
  Index outputs_;
  double scale_;
  std::vector<Tie> ties_;
};

}  // namespace foldwise::detail
