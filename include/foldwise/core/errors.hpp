#pragma once

#include <stdexcept>

namespace foldwise {

/// Bad input. The message names the function, the argument, the place and the value.
class InvalidArgument : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// The training rows of a classifier have only one class. A cross-validation leaves such a fold out for all candidates.
class TooFewClasses : public InvalidArgument {
 public:
  using InvalidArgument::InvalidArgument;
};

/// A solver could not certify its answer.
class ConvergenceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace foldwise
