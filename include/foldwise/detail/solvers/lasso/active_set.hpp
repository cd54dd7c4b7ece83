#pragma once

#include <foldwise/detail/solvers/lasso/penalty.hpp>

namespace foldwise::detail {

/// The smooth part of the elastic net, |y - A w|^2 / 2 + sum of ridge[j] w[j]^2 / 2, restricted to the active columns.
/// It is held as a factorisation, which is updated as columns enter and leave. A column's slot is its index among all
/// the columns, and its position is its index among the active ones.
class ActiveFactor {
 public:
  virtual ~ActiveFactor() = default;

  /// How an inactive column depends on the active ones.
  struct Dependence {
    VectorXd combination;  ///< The coefficients of its regression on them.
    double curvature = 0;  ///< A bound on the squared length of that regression's residual.
  };

  [[nodiscard]] const Indices& active() const { return active_; }
  [[nodiscard]] Index size() const { return std::ssize(active_); }

  /// Sets the ridge of every slot. Returns false if the active columns can no longer all be factored.
  virtual bool set_ridge(const VectorXd& ridge) = 0;
  /// Activates, in order, those of `slot_list` that are independent of the active columns.
  virtual void append(IndexSpan slot_list) = 0;
  virtual void remove(Index position) = 0;
  /// Minimises the smooth part plus penalty_gradient . w over the active columns.
  virtual VectorXd minimiser(const VectorXd& penalty_gradient) = 0;
  /// An inactive column times the residual of the last minimiser.
  [[nodiscard]] virtual double correlation(Index slot) const = 0;
  /// A bound on the rounding error of `correlation`.
  [[nodiscard]] virtual double rounding_error(Index slot) const = 0;
  [[nodiscard]] virtual double length(Index slot) const = 0;
  [[nodiscard]] virtual Dependence dependence(Index slot) const = 0;

 protected:
  Indices active_;
};

/// Solves the elastic net exactly. With the signs of the active coefficients fixed the objective is quadratic, so one
/// Newton step minimises it. Coefficients that reach zero on the way leave, those whose coordinate could
/// descend enter, and the objective falls at every step. From the previous alpha's solution that takes a few steps.
///
/// A new alpha changes the ridge, and so the whole factor. A large factor therefore keeps an earlier alpha's ridge, and
/// centres the excess on the current point. Each step then minimises a majoriser, and the steps converge linearly.
class ActiveSet {
 public:
  /// `features` names the factor's slots, and may grow between calls. With `is_last_resort`, a column that the factor
  /// finds dependent is taken to be so.
  ActiveSet(ActiveFactor& factor, const Indices& features, const ElasticNetPenalty& penalty, bool is_last_resort)
      : factor_(factor), features_(features), penalty_(penalty), is_last_resort_(is_last_resort) {}

  /// Starts from these coefficients, one per slot. It must precede `solve`, and the penalty must have no ridge.
  void start_from(const VectorXd& values) {
    slots_.clear();
    slots_.resize(features_.size());
    Indices support = consecutive(values.size());
    erase_where(support, [&](Index slot) { return values[slot] == 0; });
    factor_.set_ridge(filled(values.size(), 0));
    factor_.append(support);
    for (const Index slot : factor_.active())
      at(slots_, slot) = {.value = values[slot], .sign = std::copysign(1.0, values[slot]), .is_active = true};
  }

  /// Lets only `candidates` enter. Returns nothing if the factor is too imprecise to go on, and is not the last resort.
  std::optional<SparseSolution> solve(double alpha, IndexSpan candidates) {
    alpha_ = alpha;
    iterations_ = 0;
    slots_.resize(features_.size());
    for (Slot& slot : slots_) slot.is_barred = false;
    constexpr Index costly_to_refactor = 128;
    const bool may_lag =
        !is_last_resort_ && size() >= costly_to_refactor && alpha < factored_alpha_ && factored_alpha_ < 2 * alpha;
    if (!factor_at(may_lag ? factored_alpha_ : alpha)) return std::nullopt;
    descend();
    while (true) {
      Indices entering = violators(candidates);
      if (entering.empty() && unsettled_ <= 1) break;
      if (!(entering.empty() ? settle() : admit(std::move(entering)))) return std::nullopt;
    }
    SparseSolution solution;
    for (const Index slot : factor_.active()) solution.add(at(features_, slot), at(slots_, slot).value);
    return solution;
  }

 private:
  struct Slot {
    double value = 0;
    double sign = 0;
    double slope = 0;  ///< How steeply the objective falls as the column enters.
    bool is_active = false;
    bool is_barred = false;  ///< Whether rounding error keeps the column out at this alpha.
  };

  [[nodiscard]] Index size() const { return factor_.size(); }
  [[nodiscard]] double l1(Index slot) const { return alpha_ * penalty_.l1(at(features_, slot)); }
  [[nodiscard]] bool is_bounded(Index slot) const { return penalty_.is_bounded(at(features_, slot)); }
  Slot& state(Index position) { return at(slots_, at(factor_.active(), position)); }

  /// Returns false if the factor is too imprecise to go on, as do `refactor`, `settle` and `admit`.
  bool factor_at(double alpha) {
    factored_alpha_ = alpha;
    VectorXd ridge(std::ssize(features_));
    for (Index slot = 0; slot < ridge.size(); ++slot) ridge[slot] = alpha * penalty_.l2(at(features_, slot));
    if (factor_.set_ridge(ridge)) return true;
    if (!is_last_resort_) return false;
    // With less ridge, the factor has found some active columns dependent, and has dropped them.
    std::vector<Slot> kept(slots_.size());
    for (const Index slot : factor_.active()) at(kept, slot) = at(slots_, slot);
    slots_.swap(kept);
    return true;
  }

  [[nodiscard]] double excess_ridge(Index slot) const {
    return (factored_alpha_ - alpha_) * penalty_.l2(at(features_, slot));
  }

  bool refactor() {
    if (!factor_at(alpha_)) return false;
    descend();
    return true;
  }

  /// Steps until the excess ridge has no effect. If that would cost more than a new factor, it refactors instead.
  bool settle() {
    // A new factor costs about as much as this many steps.
    for (Index budget = size() / 48; unsettled_ > 1; --budget) {
      const double before = unsettled_;
      descend();
      if (!(unsettled_ * std::pow(std::min(1.0, unsettled_ / before), to_double(budget)) <= 1)) return refactor();
    }
    return true;
  }

  /// Activates the `entering` slots and descends. If all of them are dependent, it exchanges the first one in.
  bool admit(Indices entering) {
    const Index before = size();
    const bool was_settled = unsettled_ <= 1;
    factor_.append(entering);
    for (Index i = before; i < size(); ++i) state(i).is_active = true;
    if (size() == before) {
      if (excess_ridge(entering[0]) > 0 || !was_settled) return refactor();
      entering.resize(1);
      if (!exchange(entering[0])) {
        if (!is_last_resort_) return false;
        at(slots_, entering[0]).is_barred = true;
      }
    }
    descend();
    // In exact arithmetic one of the entering slots stays active. If none did, they violate by rounding error alone.
    bool is_futile = was_settled && size() == before;
    for (const Index slot : entering) is_futile = is_futile && !at(slots_, slot).is_active;
    for (const Index slot : entering) at(slots_, slot).is_barred |= is_futile;
    return true;
  }

  VectorXd penalty_gradient() {
    VectorXd result(size());
    for (Index i = 0; i < size(); ++i) {
      const Index slot = at(factor_.active(), i);
      result[i] = state(i).sign * l1(slot) - excess_ridge(slot) * state(i).value;
    }
    return result;
  }

  /// The multiple of `direction` at which a coefficient reaches zero, if the objective has a kink there.
  double distance_to_kink(Index position, const VectorXd& direction) {
    const bool has_kink = is_bounded(at(factor_.active(), position)) || l1(at(factor_.active(), position)) > 0;
    return has_kink && direction[position] * state(position).sign < 0 ? -state(position).value / direction[position]
                                                                      : infinity;
  }

  double distance_to_kink(const VectorXd& direction) {
    double distance = infinity;
    for (Index i = 0; i < size(); ++i) distance = std::min(distance, distance_to_kink(i, direction));
    return distance;
  }

  /// Moves to the first kink, which is at `distance`, and drops the coefficients that are zero there.
  void move_to_kink(const VectorXd& direction, double distance) {
    for (Index i = size() - 1; i >= 0; --i) {
      if (distance_to_kink(i, direction) > distance) {
        state(i).value += distance * direction[i];
      } else {
        state(i) = {};
        factor_.remove(i);
      }
    }
  }

  /// Takes Newton steps, dropping coefficients that reach zero, until it is at the minimum over the active
  /// ones.
  void descend() {
    while (true) {
      if (size() > 0) penalty_.count_iteration(iterations_, alpha_);
      const VectorXd target = factor_.minimiser(penalty_gradient());
      VectorXd direction = target;
      for (Index i = 0; i < size(); ++i) direction[i] -= state(i).value;
      const double distance = distance_to_kink(direction);
      if (distance > 1) {
        unsettled_ = 0;
        for (Index i = 0; i < size(); ++i) {
          const Index slot = at(factor_.active(), i);
          state(i).value = target[i];
          if (excess_ridge(slot) > 0)
            unsettled_ =
                std::max(unsettled_, excess_ridge(slot) * std::abs(direction[i]) / factor_.rounding_error(slot));
        }
        return;
      }
      move_to_kink(direction, distance);
    }
  }

  /// Returns slots that should enter. Those that were near their bound at the last full scan are tried first.
  Indices violators(IndexSpan candidates) {
    Indices found = steepest(near_, false);
    return found.empty() ? steepest(candidates, true) : found;
  }

  /// Returns the inactive slots with the steepest descent, and notes the sign that each would take.
  Indices steepest(IndexSpan candidates, bool is_full_scan) {
    constexpr double near_share = 0.85;
    if (is_full_scan) near_.clear();
    Indices found;
    double unit = 0;  // a power of 2 that brings the slopes into the range of a float
    for (const Index slot : candidates) {
      Slot& candidate = at(slots_, slot);
      if (candidate.is_active || candidate.is_barred) continue;
      const double correlation = factor_.correlation(slot);
      const double steepness = is_bounded(slot) ? correlation : std::abs(correlation);
      const double excess = steepness - l1(slot);
      if (is_full_scan && steepness > near_share * l1(slot)) near_.push_back(slot);
      if (excess <= 0 || excess <= factor_.rounding_error(slot)) continue;
      candidate.sign = correlation > 0 ? 1 : -1;
      if (unit == 0) unit = std::exp2(std::ilogb(excess / factor_.length(slot)));
      // Rounding to float lets ties go by slot, and not by rounding error.
      candidate.slope = static_cast<float>(std::min(excess / factor_.length(slot) / unit, 1e30));
      found.push_back(slot);
    }
    sort_ascending(found);
    std::vector<double> slopes;
    for (const Index slot : found) slopes.push_back(at(slots_, slot).slope);
    return select(found, slice(descending_order(slopes), 0, 8 + size() / 2));
  }

  /// Brings in a column that is a combination of the active ones. Trading them for it leaves the fit alone and lowers
  /// the penalty, until one of them reaches zero and makes room.
  bool exchange(Index slot) {
    auto [direction, curvature] = factor_.dependence(slot);
    const double sign = at(slots_, slot).sign;
    set_scaled(direction.data(), -sign, direction.data(), size());
    const double slope = -dot(direction, penalty_gradient()) - l1(slot);
    const double distance = distance_to_kink(direction);
    if (!(slope > 1e-9 * l1(slot) && distance * curvature < slope)) return false;
    move_to_kink(direction, distance);
    const Index before = size();
    factor_.append({&slot, 1});
    if (size() == before) return false;
    at(slots_, slot) = {.value = sign * distance, .sign = sign, .is_active = true};
    return true;
  }

  ActiveFactor& factor_;
  const Indices& features_;
  const ElasticNetPenalty& penalty_;
  bool is_last_resort_;
  std::vector<Slot> slots_;
  Indices near_;
  double alpha_ = 0;
  double factored_alpha_ = 0;
  double unsettled_ = 0;  ///< The gradient that the excess ridge left after the last step, in rounding errors.
  Index iterations_ = 0;
};

}  // namespace foldwise::detail
