#pragma once

#include <foldwise/foldwise.hpp>
#include <initializer_list>
#include <string>

#include "support/test.hpp"

namespace support {

/// The message of the `Error` that `call` throws. Any other exception passes through and fails the test.
template <class Error = fw::InvalidArgument, class Call>
std::string thrown_message(const Call& call) {
  try {
    static_cast<void>(call());
  } catch (const Error& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

inline void check_mentions(const std::string& message, std::initializer_list<std::string> fragments) {
  for (const std::string& fragment : fragments) {
    CAPTURE(message, fragment);
    CHECK(message.find(fragment) != std::string::npos);
  }
}

/// Checks that `call` throws InvalidArgument with every fragment in its message.
template <class Call>
void check_rejects(const Call& call, std::initializer_list<std::string> fragments) {
  check_mentions(thrown_message(call), fragments);
}

}  // namespace support
