#pragma once

#include <foldwise/detail/solvers/lasso/active_factor.hpp>
#include <foldwise/detail/solvers/lasso/penalty.hpp>

namespace foldwise::detail {

/// Solves the elastic net exactly. With the signs of the active coefficients fixed the objective is quadratic, so one
/// Newton step minimises it. Coefficients that reach zero on the way leave, those whose coordinate could descend enter,
/// and the objective falls at every step. From the previous alpha's solution that takes a few steps.
///
/// A new alpha changes the ridge, and so the whole factor. A large face keeps an earlier alpha's instead, and centres
/// the excess ridge on the current point: each step then minimises a majoriser, and the steps converge linearly.
class ActiveSet {
 public:
  /// `features` names the face's slots, and may grow between calls. With `is_last_resort`, a column that the face finds
  /// dependent is taken to be so.
  ActiveSet(ActiveFactor& face, const Indices& features, const ElasticNetPenalty& penalty, bool is_last_resort)
      : face_(face), features_(features), penalty_(penalty), is_last_resort_(is_last_resort) {}

  /// Before the first `solve`, for a face that will have no ridge: begins at these coefficients, one per slot.
  void start_from(const VectorXd& values) {
    slots_.assign(features_.size(), {});
    Indices support = consecutive(values.size());
    erase_where(support, [&](Index slot) { return values[slot] == 0; });
    face_.set_ridge(filled(values.size(), 0));
    face_.append(support);
    for (const Index slot : face_.active())
      at(slots_, slot) = {.value = values[slot], .sign = std::copysign(1.0, values[slot]), .is_active = true};
  }

  /// Lets only `candidates` enter. Returns nothing if the face is too imprecise to go on, and is not the last resort.
  std::optional<SparseSolution> solve(double alpha, IndexSpan candidates) {
    alpha_ = alpha;
    iterations_ = 0;
    slots_.resize(features_.size());
    for (Slot& slot : slots_) slot.is_barred = false;
    const bool may_lag = !is_last_resort_ && size() >= 128 && alpha < factored_alpha_ && factored_alpha_ < 2 * alpha;
    if (!factor_at(may_lag ? factored_alpha_ : alpha)) return std::nullopt;
    descend();
    while (true) {
      Indices entering = violators(candidates);
      if (entering.empty() && unsettled_ <= 1) break;
      if (!(entering.empty() ? settle() : admit(std::move(entering)))) return std::nullopt;
    }
    SparseSolution solution{face_.active(), VectorXd(size())};
    for (Index i = 0; i < size(); ++i) {
      at(solution.features, i) = at(features_, at(face_.active(), i));
      solution.values[i] = state(i).value;
    }
    return solution;
  }

 private:
  struct Slot {
    double value = 0;
    double sign = 0;
    bool is_active = false;
    bool is_barred = false;
  };

  [[nodiscard]] Index size() const { return std::ssize(face_.active()); }
  [[nodiscard]] double l1(Index slot) const { return alpha_ * penalty_.l1(at(features_, slot)); }
  [[nodiscard]] bool is_bounded(Index slot) const { return penalty_.is_bounded(at(features_, slot)); }
  Slot& state(Index position) { return at(slots_, at(face_.active(), position)); }

  /// Returns false if the face is too imprecise to go on, as do `settle` and `admit`.
  bool factor_at(double alpha) {
    factored_alpha_ = alpha;
    VectorXd ridge(std::ssize(features_));
    for (Index slot = 0; slot < ridge.size(); ++slot) ridge[slot] = alpha * penalty_.l2(at(features_, slot));
    if (face_.set_ridge(ridge)) return true;
    if (is_last_resort_) forget_dropped();
    return is_last_resort_;
  }

  [[nodiscard]] double excess_ridge(Index slot) const {
    return (factored_alpha_ - alpha_) * penalty_.l2(at(features_, slot));
  }

  bool catch_up() {
    if (!factor_at(alpha_)) return false;
    descend();
    return true;
  }

  /// Steps until the excess ridge has no effect, unless a new factor would be quicker.
  bool settle() {
    for (Index budget = size() / 48; unsettled_ > 1; --budget) {
      const double before = unsettled_;
      descend();
      if (!(unsettled_ * std::pow(std::min(1.0, unsettled_ / before), to_double(budget)) <= 1)) return catch_up();
    }
    return true;
  }

  bool admit(Indices entering) {
    const Index before = size();
    const bool was_settled = unsettled_ <= 1;
    face_.append(entering);
    for (Index i = before; i < size(); ++i) state(i).is_active = true;
    if (size() == before) {
      if (excess_ridge(entering[0]) > 0 || !was_settled) return catch_up();
      entering.erase(entering.begin() + 1, entering.end());
      if (!exchange(entering[0])) {
        if (!is_last_resort_) return false;
        at(slots_, entering[0]).is_barred = true;
      }
    }
    descend();
    // In exact arithmetic one of them stays. If none did, they violate by rounding error alone.
    if (was_settled && size() == before &&
        std::none_of(entering.begin(), entering.end(), [&](Index slot) { return at(slots_, slot).is_active; })) {
      for (const Index slot : entering) at(slots_, slot).is_barred = true;
    }
    return true;
  }

  /// With less ridge, the face has found some active columns dependent.
  void forget_dropped() {
    std::vector<Slot> kept(slots_.size());
    for (const Index slot : face_.active()) at(kept, slot) = at(slots_, slot);
    slots_ = std::move(kept);
  }

  VectorXd pull() {
    VectorXd result(size());
    for (Index i = 0; i < size(); ++i) {
      const Index slot = at(face_.active(), i);
      result[i] = state(i).sign * l1(slot) - excess_ridge(slot) * state(i).value;
    }
    return result;
  }

  /// The multiple of `direction` at which a coefficient reaches zero, if the objective has a corner there.
  double distance_to_corner(Index position, const VectorXd& direction) {
    const bool has_corner = is_bounded(at(face_.active(), position)) || l1(at(face_.active(), position)) > 0;
    return has_corner && direction[position] * state(position).sign < 0 ? -state(position).value / direction[position]
                                                                        : infinity;
  }

  double distance_to_corner(const VectorXd& direction) {
    double distance = infinity;
    for (Index i = 0; i < size(); ++i) distance = std::min(distance, distance_to_corner(i, direction));
    return distance;
  }

  /// Moves to the first corner, which is at `distance`, and drops the coefficients that are in it.
  void move_to_corner(const VectorXd& direction, double distance) {
    for (Index i = size() - 1; i >= 0; --i) {
      if (distance_to_corner(i, direction) > distance) {
        state(i).value += distance * direction[i];
      } else {
        state(i) = {};
        face_.remove(i);
      }
    }
  }

  /// Ends at the minimum over the coefficients that are still active.
  void descend() {
    while (true) {
      if (size() > 0) penalty_.count_iteration(iterations_, alpha_);
      const VectorXd target = face_.minimiser(pull());
      VectorXd direction = target;
      for (Index i = 0; i < size(); ++i) direction[i] -= state(i).value;
      const double distance = distance_to_corner(direction);
      if (distance > 1) {
        unsettled_ = 0;
        for (Index i = 0; i < size(); ++i) {
          const Index slot = at(face_.active(), i);
          state(i).value = target[i];
          if (excess_ridge(slot) > 0)
            unsettled_ = std::max(unsettled_, excess_ridge(slot) * std::abs(direction[i]) / face_.slack(slot));
        }
        return;
      }
      move_to_corner(direction, distance);
    }
  }

  /// Looks first among the slots that were near their bound at the last full scan, which is far cheaper.
  Indices violators(IndexSpan candidates) {
    Indices found = steepest(near_, false);
    return found.empty() ? steepest(candidates, true) : found;
  }

  /// The inactive slots with the steepest descent, each with its sign noted.
  Indices steepest(IndexSpan candidates, bool is_full_scan) {
    constexpr double near_share = 0.85;
    if (is_full_scan) near_.clear();
    std::vector<std::pair<float, Index>> found;  // in float, so that ties go by slot and not by rounding error
    double unit = 0;
    for (const Index slot : candidates) {
      Slot& candidate = at(slots_, slot);
      if (candidate.is_active || candidate.is_barred) continue;
      const double correlation = face_.correlation(slot);
      const double draw = is_bounded(slot) ? correlation : std::abs(correlation);
      const double excess = draw - l1(slot);
      if (is_full_scan && draw > near_share * l1(slot)) near_.push_back(slot);
      if (excess <= 0 || excess <= face_.slack(slot)) continue;
      candidate.sign = correlation > 0 ? 1 : -1;
      if (unit == 0) unit = std::exp2(std::ilogb(excess / face_.length(slot)));
      found.emplace_back(static_cast<float>(-std::min(excess / face_.length(slot) / unit, 1e30)), slot);
    }
    std::sort(found.begin(), found.end());
    Indices slots(to_size(std::min(std::ssize(found), 8 + size() / 2)));
    for (Index i = 0; i < std::ssize(slots); ++i) at(slots, i) = at(found, i).second;
    return slots;
  }

  /// Brings in a column that is a combination of the active ones. Trading them for it leaves the fit alone and lowers
  /// the penalty, until one of them reaches zero and makes room.
  bool exchange(Index slot) {
    auto [direction, curvature] = face_.dependence(slot);
    const double sign = at(slots_, slot).sign;
    set_scaled(direction.data(), -sign, direction.data(), size());
    const double slope = -dot(direction, pull()) - l1(slot);
    const double distance = distance_to_corner(direction);
    if (!(slope > 1e-9 * l1(slot) && distance * curvature < slope)) return false;
    move_to_corner(direction, distance);
    const Index before = size();
    face_.append({&slot, 1});
    if (size() == before) return false;
    at(slots_, slot) = {.value = sign * distance, .sign = sign, .is_active = true};
    return true;
  }

  ActiveFactor& face_;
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
