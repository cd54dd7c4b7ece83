// Puts the library's errors in the command's terms.
#pragma once

#include <utility>

#include "text.hpp"

namespace tune_csv {

/// One line, without the function that complained, and with the options that stand for the settings it names.
inline std::string for_command_line(std::string message) {
  for (const std::string_view caller : {"Table::", "read_csv: ", "write_svg: ", "save: ", "load: ", "load_schema: "}) {
    if (message.starts_with(caller)) message.erase(0, message.find(": ") + 2);
  }
  constexpr std::array<std::pair<std::string_view, std::string_view>, 8> replacements{
      {{"::skip_lines", "::skip-lines"},
       {"::first_line", "::first-line"},
       {"::last_line", "::last-line"},
       {"::header to true", "::header yes"},
       {"::header to false", "::header no"},
       {"CsvOptions::", "--"},
       {" ::", " --"},
       {"among the categories", "in --categories"}}};
  for (const auto& [setting, option] : replacements) {
    for (std::size_t at = message.find(setting); at != std::string::npos; at = message.find(setting, at))
      message.replace(at, setting.size(), option);
  }
  if (message.ends_with(" is not a number")) message += "; correct it, or see --missing, --categories and --ignore";
  if (message.ends_with(" its cells in one")) message += ", or see --categories and --ignore";
  if (message.ends_with("save it as UTF-8"))
    message += ", or name its encoding, as in --encoding windows-1252 or --encoding utf-16";
  if (message.find(" like 2024-01") != std::string::npos) message += ", or for sorted rows use --in-order";
  if (message.ends_with(" both have it")) message += "; rename one, or --ignore the name to leave out both";
  return on_one_line(message);
}

}  // namespace tune_csv
