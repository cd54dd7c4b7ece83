#pragma once

#include <filesystem>
#include <string_view>

namespace foldwise::detail {

/// Replaces the file at `path` in one step: readers see the old contents or the new, and a failure changes nothing.
/// A symbolic link is followed, and nobody gains access to the file; other hard links keep the old contents. Devices
/// and pipes are simply written to. A failure throws `std::system_error`, naming `caller`, the path and the cause.
void write_file(std::string_view caller, const std::filesystem::path& path, std::string_view contents);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/files/write_file.ipp>
#endif
