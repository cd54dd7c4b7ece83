#include <foldwise/preprocessing/polynomial_features.hpp>

namespace foldwise {

FOLDWISE_ENTRY std::vector<std::string> PolynomialExpansion::feature_names(
    const std::vector<std::string>& names) const {
  detail::check_names("PolynomialFeatures::feature_names", names, inputs());
  std::vector<std::string> result(detail::to_size(columns()));
  for (Index j = 0; j < columns(); ++j) {
    detail::Indices factors;
    monomials_->for_each_factor(j, [&](Index k) { factors.push_back(k); });
    for (auto first = factors.begin(); first != factors.end();) {
      const auto last = std::upper_bound(first, factors.end(), *first);
      const std::string& name = detail::at(names, *first);
      const bool enclose = last - first > 1 && name.find_first_of("*^") != std::string::npos;
      detail::at(result, j) +=
          detail::join({first == factors.begin() ? "" : "*", enclose ? "(" : "", name, enclose ? ")" : "",
                        last - first > 1 ? detail::join({"^", last - first}) : ""});
      first = last;
    }
  }
  return result;
}

}  // namespace foldwise
