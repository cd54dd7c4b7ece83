#pragma once

#include <utility>

namespace foldwise::detail {

/// A borrowed callable. Unlike `std::function` it never allocates, and costs next to nothing to compile.
template <class Signature>
class Callback;

template <class Result, class... Arguments>
class Callback<Result(Arguments...)> {
 public:
  template <class Function>
    requires requires(const Function& function, Arguments... arguments) { function(arguments...); }
  Callback(const Function& function)
      : function_(&function), call_([](const void* erased, Arguments... arguments) -> Result {
          return (*static_cast<const Function*>(erased))(std::forward<Arguments>(arguments)...);
        }) {}

  Result operator()(Arguments... arguments) const { return call_(function_, std::forward<Arguments>(arguments)...); }

 private:
  const void* function_;
  Result (*call_)(const void*, Arguments...);
};

}  // namespace foldwise::detail
