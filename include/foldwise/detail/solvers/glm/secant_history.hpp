#pragma once

#include <foldwise/detail/base/callback.hpp>
#include <foldwise/detail/kernels/vector_kernels.hpp>

namespace foldwise::detail {

/// The last few steps of a descent with the changes of its gradient, which correct a model of the Hessian (L-BFGS).
class SecantHistory {
 public:
  [[nodiscard]] bool empty() const { return secants_.empty(); }
  void clear() { secants_.clear(); }

  void add(const VectorXd& from, const VectorXd& to, const VectorXd& gradient_from, const VectorXd& gradient_to) {
    constexpr std::size_t memory = 12;
    if (secants_.size() == memory) secants_.erase(secants_.begin());
    Secant& secant = secants_.emplace_back(Secant{to, gradient_to});
    add_scaled(secant.step, -1, from);
    add_scaled(secant.change, -1, gradient_from);
  }

  /// The history of the coordinates where `free` is 1; it is 0 elsewhere.
  [[nodiscard]] SecantHistory restricted(const VectorXd& free) const {
    SecantHistory result = *this;
    for (Secant& secant : result.secants_) {
      set_products(secant.step.data(), secant.step.data(), free.data(), free.size());
      set_products(secant.change.data(), secant.change.data(), free.data(), free.size());
    }
    return result;
  }

  /// The corrected Newton step for the gradient `v`, by the two-loop recursion. `solve` divides by the model, which is
  /// first rescaled to agree with the latest secant.
  [[nodiscard]] VectorXd step(VectorXd v, Callback<void(VectorXd&)> solve) const {
    VectorXd curvatures(std::ssize(secants_));
    VectorXd shares(curvatures.size());
    double scale = 0;
    for (Index k = shares.size() - 1; k >= 0; --k) {
      const Secant& secant = at(secants_, k);
      curvatures[k] = dot(secant.step, secant.change);
      if (!(curvatures[k] > 0)) continue;
      shares[k] = dot(secant.step, v) / curvatures[k];
      add_scaled(v, -shares[k], secant.change);
      if (scale != 0) continue;
      VectorXd solved = secant.change;
      solve(solved);
      scale = curvatures[k] / dot(solved, secant.change);
    }
    solve(v);
    set_scaled(v.data(), scale > 0 ? scale : 1, v.data(), v.size());
    for (Index k = 0; k < shares.size(); ++k) {
      if (curvatures[k] > 0)
        add_scaled(v, shares[k] - dot(at(secants_, k).change, v) / curvatures[k], at(secants_, k).step);
    }
    set_scaled(v.data(), -1, v.data(), v.size());
    return v;
  }

 private:
  struct Secant {
    VectorXd step;
    VectorXd change;
  };

  std::vector<Secant> secants_;
};

}  // namespace foldwise::detail
