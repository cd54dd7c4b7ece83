#pragma once

#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/data/monomials.hpp>
#include <foldwise/detail/data/source_of.hpp>
#include <foldwise/detail/fitting/prediction.hpp>

namespace foldwise {

/// `PolynomialFeatures`, fitted to a number of input columns.
class PolynomialExpansion {
 public:
  using fast_paths_of = PolynomialExpansion;

  explicit PolynomialExpansion(detail::Monomials monomials)
      : monomials_(std::make_shared<const detail::Monomials>(std::move(monomials))) {}

  [[nodiscard]] Index inputs() const { return monomials_->inputs(); }
  [[nodiscard]] Index columns() const { return monomials_->size(); }
  [[nodiscard]] std::shared_ptr<const detail::Monomials> feature_map() const { return monomials_; }

  /// Always in double: float would ruin the higher powers.
  template <DenseData X>
  [[nodiscard]] Eigen::MatrixXd transform(const X& x) const {
    constexpr const char* caller = "PolynomialFeatures::transform";
    detail::check_columns(caller, x.cols(), inputs());
    const auto source = detail::source_of(x);
    return detail::transformed_features({.caller = caller, .x = source.get(), .feature_map = monomials_.get()},
                                        [](Index, double*, Index) {});
  }

  /// Column `j` of the sample whose feature k is `input(k)`.
  template <std::invocable<Index> Input>
  [[nodiscard]] double transform_from(const Input& input, Index j) const {
    double value = 1;
    monomials_->for_each_factor(j, [&](Index k) { value *= input(k); });
    return value;
  }

  /// Such as "hp^2" and "hp*weight".
  [[nodiscard]] std::vector<std::string> feature_names(const std::vector<std::string>& names) const;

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
    return PolynomialExpansion(detail::Monomials(caller, inputs, degree, interaction_only));
  }

 private:
  static constexpr const char* caller = "PolynomialFeatures::fit";
};

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/fitting/polynomial_features.ipp>
#endif
