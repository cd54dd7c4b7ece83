#include <foldwise/core/rows.hpp>
#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/base/parallel_for.hpp>
#include <foldwise/detail/csv/column_rules.hpp>
#include <foldwise/detail/csv/time_order.hpp>

#include <foldwise/io/table.hpp>

namespace foldwise {

FOLDWISE_ENTRY Table::Table(detail::csv::TableData contents)
    : data_(std::make_shared<detail::csv::TableData>(std::move(contents))) {}

FOLDWISE_ENTRY Index Table::rows() const { return std::ssize(data().rows); }

FOLDWISE_ENTRY std::vector<std::string> Table::names() const { return data().layout->names; }

FOLDWISE_ENTRY bool Table::has(std::string_view name) const {
  return data().layout->lower_names.contains(detail::csv::lower_case(detail::csv::trim(name)));
}

FOLDWISE_ENTRY Index Table::line(Index row) const { return data().record("Table::line", row).line; }

FOLDWISE_ENTRY Index Table::lines_skipped(Index row) const {
  const Index start = data().record("Table::lines_skipped", row).line;
  return std::max<Index>(0,
                         start - (row > 0 ? detail::at(data().rows, row - 1)->next_line() : data().layout->body_line));
}

FOLDWISE_ENTRY bool Table::has_marker(const std::string& marker) const {
  const detail::csv::Markers markers({marker}, data().layout->notation);
  for (const detail::csv::Record* row : data().rows) {
    for (Index j = 0; j < std::ssize(data().layout->names); ++j) {
      if (markers.match(row->content(j), data().layout->notation_of(j))) return true;
    }
  }
  return false;
}

FOLDWISE_ENTRY bool Table::is_numeric(std::string_view name) const {
  return detail::csv::ColumnFacts::of(data().column("Table::is_numeric", name), data().rows).is_numeric();
}

FOLDWISE_ENTRY ColumnProfile Table::profile(std::string_view name) const {
  return profile_of(detail::csv::ColumnFacts::of(data().column("Table::profile", name), data().rows));
}

FOLDWISE_ENTRY std::vector<std::string> Table::feature_columns(const std::vector<std::string>& left_out) const {
  std::vector<std::string> columns = names();
  for (const std::string& name : left_out)
    detail::at(columns, data().layout->position("Table::feature_columns", name)).clear();
  std::erase_if(columns, [&](const std::string& name) { return name.empty() || !profile(name).is_feature; });
  return columns;
}

FOLDWISE_ENTRY std::vector<std::string> Table::unseen_levels(const Column& feature) const {
  if (feature.levels.empty()) return {};
  std::vector<std::string> known = feature.levels;
  std::sort(known.begin(), known.end());
  std::vector<std::string> levels = data().column("Table::unseen_levels", feature.name).distinct(data().rows, rows());
  std::erase_if(levels,
                [&](const std::string& level) { return std::binary_search(known.begin(), known.end(), level); });
  return levels;
}

FOLDWISE_ENTRY Eigen::VectorXd Table::time_order(std::string_view name) const {
  const detail::csv::ColumnReader column = data().column("Table::time_order", name);
  if (!is_numeric(name)) return date_ranks(column, data().rows);
  if (has_dotted_months(column, data().rows))
    column.reject_cell(*data().rows.front(),
                       " is a month, but not in order as a number; write the months like 2024-01");
  return vector(name);
}

FOLDWISE_ENTRY Eigen::MatrixXd Table::matrix(const std::vector<std::string>& names, Missing missing) const {
  Schema numeric;
  for (const std::string& name : names) numeric.features.push_back({.name = name});
  return matrix(numeric, missing);
}

FOLDWISE_ENTRY Eigen::MatrixXd Table::matrix(const Schema& schema, Missing missing, Unseen unseen) const {
  using namespace detail;
  constexpr std::string_view caller = "Table::matrix";
  const csv::Markers markers(schema.missing, data().layout->notation, data().layout->markers);
  std::vector<csv::ColumnReader> readers;
  Index width = 0;
  for (const Column& feature : schema.features) {
    readers.emplace_back(caller, *data().layout, data().layout->position(caller, feature.name), markers, feature.levels,
                         unseen);
    width += schema.is_coded ? 1 : std::max<Index>(1, std::ssize(feature.levels));
  }
  check_memory(caller, "the matrix", bytes_of(rows(), width), default_memory_limit);
  MatrixXd X = allocate(rows(), width);

  const auto fill_row = [&](Index i) {
    const csv::Record& row = *at(data().rows, i);
    Index j = 0;
    for (std::size_t k = 0; k < readers.size(); ++k) {
      const double value = readers[k].value(row, missing);
      const Index levels = schema.is_coded ? 0 : std::ssize(schema.features[k].levels);
      if (levels == 0) X(i, j++) = value;
      for (Index l = 0; l < levels; ++l) X(i, j++) = is_nan(value) ? value : value == to_double(l) ? 1 : 0;
    }
  };
  constexpr Index cells_per_task = 65536;
  const Index step = std::max<Index>(32, cells_per_task / (width + 1));
  const Index tasks = divide_up(rows(), step);
  parallel_for(tasks, threads_for(tasks, 15 * to_double(X.size())), [&](Index task, Index /*worker*/) {
    for (Index i = task * step; i < std::min(rows(), (task + 1) * step); ++i) fill_row(i);
  });
  return X;
}

FOLDWISE_ENTRY Eigen::VectorXd Table::vector(std::string_view name, Missing missing) const {
  return data().values({.name = std::string(name)}, missing, data().layout->markers);
}

FOLDWISE_ENTRY Eigen::VectorXd Table::vector(const Schema& schema) const {
  if (schema.target.name.empty()) detail::reject("Table::vector", "the schema has no target");
  return data().values(schema.target, Missing::error,
                       {schema.missing, data().layout->notation, data().layout->markers});
}

FOLDWISE_ENTRY std::vector<std::string> Table::text(std::string_view name) const {
  const Index j = data().layout->position("Table::text", name);
  std::vector<std::string> cells;
  for (const detail::csv::Record* row : data().rows) cells.push_back(row->unescaped(j));
  return cells;
}

FOLDWISE_ENTRY std::vector<std::string> Table::keys(std::string_view name) const {
  const detail::csv::ColumnReader column = data().column("Table::keys", name);
  std::vector<std::string> cells;
  for (const detail::csv::Record* row : data().rows) cells.push_back(column.key(*row));
  return cells;
}

FOLDWISE_ENTRY Schema Table::schema(const std::vector<std::string>& features, std::string_view target,
                                    const std::vector<std::string>& categories) const {
  constexpr std::string_view caller = "Table::schema";
  detail::Indices declared(data().layout->names.size());
  for (const std::string& name : categories) detail::at(declared, data().layout->position(caller, name)) = 1;
  const auto describe = [&](std::string_view name) {
    const detail::csv::ColumnReader column = data().column(caller, name);
    const bool is_declared = detail::at(declared, column.position()) != 0;
    return column.describe(data().rows, !is_declared && is_numeric(name), is_declared);
  };
  Schema result;
  const detail::csv::Markers usual(CsvOptions{}.missing, {});
  for (const std::string& marker : data().layout->markers.texts()) {
    if (!usual.is_missing(marker, {})) result.missing.push_back(marker);
  }
  if (!target.empty()) result.target = describe(target);
  for (const std::string& name : features) {
    result.features.push_back(describe(name));
    if (result.features.back().name == result.target.name)
      detail::reject(caller, "the target ", detail::excerpt(target), " is also among the features");
  }
  return result;
}

FOLDWISE_ENTRY Table Table::drop_missing(const std::vector<std::string>& names) const {
  detail::Indices kept = detail::consecutive(rows());
  for (const std::string& name : names) {
    const detail::csv::ColumnReader column = data().column("Table::drop_missing", name);
    const auto says_none = [&](const detail::csv::Record* row) { return column.says_none(*row); };
    const bool none_is_missing = std::any_of(data().rows.begin(), data().rows.end(), says_none) && is_numeric(name);
    detail::erase_where(kept, [&](Index i) {
      const detail::csv::Record* row = detail::at(data().rows, i);
      return column.is_missing(*row) || (none_is_missing && says_none(row));
    });
  }
  return this->take_rows(kept);
}

FOLDWISE_ENTRY Table Table::take_rows(const std::vector<Index>& positions) const {
  detail::csv::TableData taken{data().layout, data().blocks};
  for (const Index row : positions) taken.rows.push_back(&data().record("Table::take_rows", row));
  return Table(std::move(taken));
}

FOLDWISE_ENTRY const detail::csv::TableData& Table::data() const {
  static const detail::csv::TableData empty{std::make_shared<detail::csv::FileLayout>()};
  return data_ ? *data_ : empty;
}

}  // namespace foldwise
