#pragma once

#include <foldwise/detail/base/arrays.hpp>

namespace foldwise::detail {

/// The smooth part of the elastic net, |y - A w|^2 / 2 + sum of ridge[j] w[j]^2 / 2, restricted to the active columns
/// and held as a factorisation that follows them as they come and go. Columns are named by slot.
class ActiveFactor {
 public:
  ActiveFactor() = default;
  ActiveFactor(const ActiveFactor&) = delete;
  ActiveFactor& operator=(const ActiveFactor&) = delete;
  virtual ~ActiveFactor() = default;

  /// How an inactive column lies to the active ones.
  struct Dependence {
    VectorXd combination;  ///< Its regression on them.
    double curvature = 0;  ///< A bound on the squared length of what that leaves.
  };

  [[nodiscard]] const Indices& active() const { return active_; }

  /// Sets the ridge of every slot. Returns false if the active columns can no longer all be factored.
  virtual bool set_ridge(const VectorXd& ridge) = 0;
  /// Activates, in order, those of `slots` that are independent of the active columns.
  virtual void append(IndexSpan slots) = 0;
  virtual void remove(Index position) = 0;
  /// Minimises the smooth part plus pull . w over the active columns.
  virtual VectorXd minimiser(const VectorXd& pull) = 0;
  /// An inactive column times the residual of the last minimiser.
  [[nodiscard]] virtual double correlation(Index slot) const = 0;
  /// A bound on the rounding error of `correlation`.
  [[nodiscard]] virtual double slack(Index slot) const = 0;
  [[nodiscard]] virtual double length(Index slot) const = 0;
  [[nodiscard]] virtual Dependence dependence(Index slot) const = 0;

 protected:
  Indices& mutable_active() { return active_; }

 private:
  Indices active_;
};

}  // namespace foldwise::detail
