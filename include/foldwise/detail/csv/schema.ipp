#include <foldwise/detail/csv/text.hpp>
#include <foldwise/detail/features/combine_maps.hpp>
#include <foldwise/io/schema.hpp>

namespace foldwise {

/// As in a `Table`, a name in the same letter case is preferred to one in another.
FOLDWISE_ENTRY Index Schema::position(std::string_view caller, std::string_view name) const {
  using namespace detail;
  Indices similar;
  for (Index j = 0; j < std::ssize(features); ++j) {
    if (at(features, j).name == name) return j;
    if (csv::lower_case(at(features, j).name) == csv::lower_case(csv::trim(name))) similar.push_back(j);
  }
  if (similar.size() != 1)
    reject(caller, "there is no feature ", excerpt(name), "; the features are ", csv::excerpts(names_of(features)));
  return similar.front();
}

FOLDWISE_ENTRY std::vector<Index> Schema::columns(const std::vector<std::string>& names) const {
  constexpr const char* caller = "Schema::columns";
  static_cast<void>(numeric_columns());  // It checks that the schema is coded.
  std::vector<Index> positions(names.size());
  for (std::size_t k = 0; k < names.size(); ++k) positions[k] = position(caller, names[k]);
  return positions;
}

FOLDWISE_ENTRY std::vector<Index> Schema::columns_of_kind(bool categories) const {
  std::vector<Index> positions;
  for (Index j = 0; j < std::ssize(features); ++j) {
    const bool is_category = !detail::at(features, j).levels.empty();
    if (is_category && !is_coded)
      detail::reject(
          "Schema", "a category is several columns of X in this schema, so it has no one position; use schema.coded()");
    if (is_category == categories) positions.push_back(j);
  }
  return positions;
}

FOLDWISE_ENTRY std::vector<std::string>& Schema::levels_of(std::string_view caller, std::string_view category) {
  Column& column =
      !category.empty() && category == target.name ? target : detail::at(features, position(caller, category));
  if (column.levels.empty())
    detail::reject(caller, detail::excerpt(category), " is numeric; list it among the schema's categories");
  return column.levels;
}

FOLDWISE_ENTRY void Schema::set_reference(std::string_view category, std::string_view level) {
  constexpr const char* caller = "Schema::set_reference";
  std::vector<std::string>& levels = levels_of(caller, category);
  const auto found = std::find(levels.begin(), levels.end(), level);
  if (found == levels.end())
    detail::reject(caller, detail::excerpt(category), " has no level ", detail::excerpt(level), "; its levels are ",
                   detail::csv::excerpts(levels));
  std::rotate(levels.begin(), found, found + 1);
}

FOLDWISE_ENTRY void Schema::set_levels(std::string_view category, std::vector<std::string> levels) {
  constexpr const char* caller = "Schema::set_levels";
  std::vector<std::string>& own = levels_of(caller, category);
  std::vector<std::string> sorted = levels;
  std::sort(sorted.begin(), sorted.end());
  if (const auto twin = std::adjacent_find(sorted.begin(), sorted.end()); twin != sorted.end())
    detail::reject(caller, "the list has ", detail::excerpt(*twin), " twice");
  for (const std::string& level : own) {
    if (!std::binary_search(sorted.begin(), sorted.end(), level))
      detail::reject(caller, "the list lacks ", detail::excerpt(level), ", which is a level of ",
                     detail::excerpt(category));
  }
  own = std::move(levels);
}

FOLDWISE_ENTRY std::vector<Column> Schema::input_columns() const {
  return is_coded ? features : detail::columns_named(feature_names());
}

}  // namespace foldwise
