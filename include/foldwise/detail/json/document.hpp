#pragma once

#include <foldwise/detail/files/write_file.hpp>
#include <foldwise/detail/json/node.hpp>

// A whole file: its bytes, its format and its version.
namespace foldwise::detail::json {

inline constexpr const char* format_name = "foldwise";

inline Context context_of(std::string_view caller, const std::filesystem::path& path) {
  const std::string name = path.string();
  if (name.empty()) reject(caller, "the path is empty; it must name a file");
  if (name.find('\0') != std::string::npos)
    reject(caller, "the path has a null character after \"", name.c_str(), "\"");
  return {join({caller, ": ", name})};
}

inline std::string read_text(std::string_view origin, const std::filesystem::path& path) {
  const auto check_size = [&](std::uintmax_t bytes) {
    if (bytes > to_size(ModelFile::most_bytes))
      reject(origin, "the file is longer than the limit of ", ModelFile::most_bytes, " bytes");
  };
  std::error_code has_no_size;
  if (const std::uintmax_t bytes = std::filesystem::file_size(path, has_no_size); !has_no_size) check_size(bytes);

  const auto close = [](std::FILE* opened) { std::fclose(opened); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.string().c_str(), "rb"), close);
  std::string text;
  while (file && std::feof(file.get()) == 0 && std::ferror(file.get()) == 0) {
    constexpr std::size_t block = 1U << 16U;
    const std::size_t start = text.size();
    text.resize(start + block);
    text.resize(start + std::fread(&text[start], 1, block, file.get()));
    check_size(text.size());
    // The parser would take a null byte for the end.
    if (const std::size_t null = text.find('\0', start); null != std::string::npos)
      reject(origin, "byte ", null, " is null, so this is not JSON in UTF-8");
  }
  if (!file || std::ferror(file.get()) != 0) reject(origin, "the file cannot be read: ", last_error().message());
  return text;
}

inline Json read_document(Context& context, const std::filesystem::path& path) {
  Json document = parse(context.origin, read_text(context.origin, path));
  const Node file(document, context);
  if (!document.contains("format") || document["format"] != format_name)
    file.fail(" is not a saved model: it lacks \"format\": \"", format_name, "\"");
  if (const Index version = file.member("version").integer(1); version > ModelFile::version)
    file.fail(" has version ", version, ", but this foldwise reads up to ", ModelFile::version, "; use a newer one");
  return document;
}

inline Json document_of(Json model) {
  return {{"format", format_name}, {"version", ModelFile::version}, {"model", std::move(model)}};
}

}  // namespace foldwise::detail::json
