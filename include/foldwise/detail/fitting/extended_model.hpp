#pragma once

#include <foldwise/detail/base/checks.hpp>

namespace foldwise::detail {

/// A `LinearModel` or a `LogisticModel`, as the base of a model that also reports on its fit.
template <class Plain>
class ExtendedModel : public Plain {
 public:
  using PlainModel = Plain;

 protected:
  ExtendedModel(std::string_view caller, Plain model) : Plain(std::move(model)) {
    check_finite(caller, "coefficients", view(this->fits().coefficients));
    check_finite(caller, "intercepts", view(this->fits().intercepts));
  }
};

}  // namespace foldwise::detail
