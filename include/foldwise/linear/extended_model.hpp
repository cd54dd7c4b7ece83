#pragma once

#include <foldwise/linear/input_units.hpp>

namespace foldwise {
namespace detail {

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

template <class M>
concept EndsInExtendedModel = EndsInLinearModel<M> && requires { typename LastOf<StepsOf<M>>::PlainModel; };

}  // namespace detail

/// An alpha or a loss history belongs to the scaled columns, so the result is the plain model without them.
template <detail::EndsInExtendedModel M>
[[nodiscard]] auto in_input_units(const M& model) {
  using Steps = detail::StepsOf<M>;
  const auto& steps = detail::steps_of(model);
  const typename detail::LastOf<Steps>::PlainModel& plain = detail::last_of(steps);
  return detail::without_scalers(steps, plain);
}

}  // namespace foldwise
