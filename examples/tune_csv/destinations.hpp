// Checks, before the search, that its results can be written and will destroy nothing.
#pragma once

#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "arguments.hpp"

namespace tune_csv {

namespace fs = std::filesystem;

/// Permissions do not tell the whole story, so this makes a file and removes it.
inline void check_folder(const fs::path& folder, const std::string& option) {
  if (!fs::exists(folder)) fail(option, ": the folder ", folder.string(), " does not exist");
  if (!fs::is_directory(folder)) fail(option, ": ", folder.string(), " is not a folder");
  const fs::path probe = folder / ".tune_csv.tmp";
  if (std::FILE* file = std::fopen(probe.string().c_str(), "wbx")) {
    std::fclose(file);
    fs::remove(probe);
  } else if (const int error = errno; error != EEXIST) {
    fail(option, ": cannot write in ", folder.string(), ": ", std::generic_category().message(error));
  }
}

inline bool is_saved_model(const fs::path& path) {
  std::ifstream file(path);
  const auto document = nlohmann::json::parse(file, nullptr, false);
  return document.contains("format") && document["format"] == "foldwise";
}

inline void check_model_path(const fs::path& path) {
  const std::string option = "--save " + path.string();
  if (fs::is_directory(path)) fail(option, ": that is a folder; name a file");
  if (fs::is_other(path)) return;  // a device or a pipe
  if (fs::exists(path)) {
    if (!fs::is_empty(path) && !is_saved_model(path))
      fail(option, " would overwrite a file that is not a foldwise model; choose another name, or remove it");
    if (!std::ofstream(path, std::ios::app)) fail(option, ": the file cannot be written");
  }
  check_folder(fs::weakly_canonical(fs::absolute(path)).parent_path(), option);
}

inline void check_destinations(const Arguments& arguments) {
  if (!arguments.save.empty()) check_model_path(arguments.save);
  if (arguments.pictures.empty()) return;
  if (arguments.pictures == arguments.save) fail("--save and --pictures need different names");
  fs::path existing = fs::absolute(arguments.pictures);
  while (!fs::exists(existing) && existing.has_relative_path()) existing = existing.parent_path();
  check_folder(existing, "--pictures " + arguments.pictures);
}

}  // namespace tune_csv
