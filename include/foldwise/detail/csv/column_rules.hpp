#pragma once

#include <foldwise/detail/csv/column_facts.hpp>
#include <foldwise/io/column_profile.hpp>

namespace foldwise::detail::csv {

struct ColumnRule {
  ColumnKind kind;
  bool is_feature;
  const char* description;
  bool (*applies)(const ColumnFacts& facts);
};

/// The first rule that applies gives a column its kind. `docs/csv.md` has the same table.
inline constexpr std::array column_rules{
    ColumnRule{ColumnKind::empty, false, "it is empty", [](const ColumnFacts& facts) { return facts.filled() == 0; }},
    ColumnRule{ColumnKind::tick_box, true, "it has one value and blanks",
               [](const ColumnFacts& facts) { return facts.has_blank() && !facts.has_more_values_than(1); }},
    ColumnRule{ColumnKind::constant, false, "it has only one value",
               [](const ColumnFacts& facts) { return !facts.has_more_values_than(1); }},
    ColumnRule{ColumnKind::date, false, "it holds dates",
               [](const ColumnFacts& facts) { return facts.has_only_dates(); }},
    ColumnRule{ColumnKind::counter, false, "it numbers the rows",
               [](const ColumnFacts& facts) { return facts.counts_rows(); }},
    ColumnRule{ColumnKind::identifier, false, "it is an identifier or free text",
               [](const ColumnFacts& facts) {
                 if (!facts.is_numeric())
                   return facts.has_more_values_than(std::min(Schema::most_levels, facts.filled() / 2));
                 return facts.is_named_as_identifier() && facts.has_more_values_than(facts.filled() / 2);
               }},
    ColumnRule{ColumnKind::number_with_unit, true, "it holds numbers with a unit",
               [](const ColumnFacts& facts) { return facts.is_numeric() && !facts.unit().empty(); }},
    ColumnRule{ColumnKind::number, true, "it holds numbers",
               [](const ColumnFacts& facts) { return facts.is_numeric(); }},
    ColumnRule{ColumnKind::category, true, "it is a category", [](const ColumnFacts& /*facts*/) { return true; }}};

inline ColumnProfile profile_of(const ColumnFacts& facts) {
  const ColumnRule& rule = *std::find_if(column_rules.begin(), column_rules.end(),
                                         [&](const ColumnRule& candidate) { return candidate.applies(facts); });
  const bool has_unit = rule.kind == ColumnKind::number_with_unit;
  return {rule.kind, rule.description, rule.is_feature, has_unit ? facts.unit() : "",
          has_unit || rule.kind == ColumnKind::number ? facts.suspected_marker() : std::nullopt};
}

}  // namespace foldwise::detail::csv
