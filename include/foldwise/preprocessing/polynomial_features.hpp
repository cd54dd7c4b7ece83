#pragma once

#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/data/monomials.hpp>
#include <foldwise/detail/data/source_of.hpp>
#include <foldwise/detail/features/mapped_step.hpp>

namespace foldwise {

/// `PolynomialFeatures`, fitted to a number of input columns.
class PolynomialExpansion : public detail::MappedStep {
 public:
  using fast_paths_of = PolynomialExpansion;

  explicit PolynomialExpansion(std::shared_ptr<const detail::Monomials> monomials)
      : MappedStep("PolynomialFeatures", monomials), monomials_(std::move(monomials)) {}

  [[nodiscard]] const std::shared_ptr<const detail::Monomials>& monomials() const { return monomials_; }

 private:
  std::shared_ptr<const detail::Monomials> monomials_;
};

/// Every product of the features up to `degree`, in scikit-learn's order, without the constant. Degree 0 gives no
/// columns, and so an intercept-only model.
struct PolynomialFeatures {
  int degree = 2;
  /// Leaves out the products that repeat a feature.
  bool interaction_only = false;

  /// Only the number of columns matters: targets and weights are accepted, and ignored.
  template <DenseData X, class... Ignored>
  [[nodiscard]] PolynomialExpansion fit(const X& x, const Ignored&... /*targets_and_weights*/) const {
    PolynomialExpansion expansion = fit_width(x.cols());
    detail::check_has_rows(caller, x.rows(), x.cols());
    detail::source_of(x)->check(caller);
    return expansion;
  }

  [[nodiscard]] bool simpler_than(const PolynomialFeatures& other) const {
    return degree != other.degree ? degree < other.degree : interaction_only && !other.interaction_only;
  }
  friend bool operator==(const PolynomialFeatures&, const PolynomialFeatures&) = default;

  using fast_paths_of = PolynomialFeatures;
  static constexpr bool thread_safe = true;
  static constexpr bool accepts_multiple_targets = true;

  [[nodiscard]] PolynomialExpansion fit_width(Index inputs) const {
    return PolynomialExpansion(std::make_shared<detail::Monomials>(caller, inputs, degree, interaction_only));
  }

 private:
  static constexpr const char* caller = "PolynomialFeatures::fit";
};

}  // namespace foldwise
