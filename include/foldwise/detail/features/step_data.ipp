#include <foldwise/core/errors.hpp>
#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/base/parallel_for.hpp>
#include <foldwise/detail/features/combine_maps.hpp>
#include <foldwise/detail/features/quantiles.hpp>
#include <foldwise/detail/features/step_data.hpp>
#include <foldwise/detail/kernels/vector_kernels.hpp>
#include <foldwise/extending/training_set.hpp>
#include <map>

namespace foldwise::detail {

/// Takes `part` out of `total`. It declines if most of the weight would go, or if the rest of the mean would cancel. It
/// also declines if the rest hardly varies: a fill that is off by rounding would make a constant column vary.
inline bool subtract(ObservedMean& total, const ObservedMean& part) {
  total.gaps -= part.gaps;
  total.values -= part.values;
  if (part.weight == 0) return true;
  const double left = total.weight - part.weight;
  if (left < part.weight / 2) return false;
  const double apart = total.mean - part.mean;
  if (apart == 0 && total.squares == 0) return true;
  const ObservedMean before = total;
  total.mean += apart * (part.weight / left);
  total.squares -= part.squares + square(apart) * part.weight * (total.weight / left);
  total.weight = left;
  return std::abs(total.mean) >= std::abs(before.mean) / 1024 && total.squares > before.squares / 1e6;
}

inline bool subtract(LevelCounts& total, const LevelCounts& part) {
  std::size_t kept = 0;
  for (std::size_t level = 0, next = 0; level < total.codes.size(); ++level) {
    const bool is_in_part =
        next < part.codes.size() && (part.codes[next] == total.codes[level] || is_nan(total.codes[level]));
    const double left = total.counts[level] - (is_in_part ? part.counts[next++] : 0);
    if (left < 0.5) continue;
    total.codes[kept] = total.codes[level];
    total.counts[kept++] = left;
  }
  total.codes.resize(kept);
  total.counts.resize(kept);
  // With such weights, rounding could hide a level of one row.
  return total.greatest_row_count < 1e6;
}

FOLDWISE_ENTRY FitRows::FitRows(const Dataset& data, WholeStatistics* whole)
    : list_([data] { return data.weighted(consecutive(data.rows())); }), whole_(whole) {}

FOLDWISE_ENTRY StepData::StepData(const Dataset& data, FitRows& rows)
    : data_(data.expanded(nullptr)), columns_(consecutive(data.x->cols())), rows_(&rows) {}

FOLDWISE_ENTRY IndexSpan StepData::rows() const {
  if (!rows_->listed_) rows_->listed_ = rows_->list_();
  if (rows_->listed_->empty()) reject_weightless_split(caller());
  return *rows_->listed_;
}

FOLDWISE_ENTRY StepData StepData::only(IndexSpan columns) const {
  StepData result = *this;
  result.columns_ = select(columns_, columns);
  return result;
}

FOLDWISE_ENTRY MapPtr StepData::own_map() const {
  if (width() == data_.features() && (width() == 0 || is_run(columns_))) return map_;
  return compose(map_, stack(data_.features(), {{columns_, identity_map(width())}}));
}

FOLDWISE_ENTRY StepData StepData::after(const MapPtr& step) const {
  StepData result = *this;
  result.map_ = compose(own_map(), step);
  result.data_.feature_map = result.map_.get();
  result.columns_ = consecutive(step->size());
  return result;
}

FOLDWISE_ENTRY std::string StepData::cell_name(Index row, Index column) const {
  if (map_ == nullptr) return join({"X(", row, ", ", at(columns_, column), ")"});
  std::vector<Column> inputs;
  inputs.reserve(to_size(map_->inputs()));
  for (Index j = 0; j < map_->inputs(); ++j) inputs.push_back({join({"X(", row, ", ", j, ")"})});
  try {
    return at(map_->describe(inputs), at(columns_, column)).name + ", after the steps before,";
  } catch (const InvalidArgument&) {  // A user's step may have no names.
    return join({"column ", at(columns_, column), " of row ", row, ", after the steps before,"});
  }
}

FOLDWISE_ENTRY void StepData::check_values(Index column, IndexSpan rows, const double* values, Allowed allowed) const {
  if (all_finite(values, std::ssize(rows))) return;
  for (Index i = 0; i < std::ssize(rows); ++i) {
    if (is_finite(values[i]) || (is_nan(values[i]) && allowed != Allowed::finite)) continue;
    if (map_ != nullptr) data_.check_inputs(Allowed::missing);
    reject(caller(), cell_name(at(rows, i), column), " is ", values[i], "; every value must be finite",
           is_nan(values[i]) ? ", unless an imputer or an encoder takes its column first" : "");
  }
}

FOLDWISE_ENTRY void StepData::scan(IndexSpan rows, Callback<void(Index, IndexSpan, double*)> visit) const {
  constexpr Index height = 2048;
  const Index strip = std::ssize(rows) < 64 || map_ != nullptr ? 64 : data_.x->is_row_major() ? 8 : 4;
  const Index strips = divide_up(width(), strip);
  parallel_for(strips, threads_for(strips, to_double(width()) * to_double(std::ssize(rows))),
               [&](Index task, Index /*worker*/) {
                 const IndexSpan columns = slice(columns_, task * strip, strip);
                 Scratch scratch;
                 for (Index first = 0; first < std::ssize(rows); first += height) {
                   const IndexSpan some = slice(rows, first, height);
                   const View block = scratch.block(std::ssize(some), std::ssize(columns));
                   data_.read(some, columns, block);
                   for (Index k = 0; k < block.cols; ++k) visit(task * strip + k, some, block.column(k));
                 }
               });
}

FOLDWISE_ENTRY std::vector<ObservedMean> StepData::means_of(IndexSpan rows) const {
  std::vector<ObservedMean> result(to_size(width()));
  scan(rows, [&](Index j, IndexSpan some, double* values) {
    ObservedMean& total = at(result, j);
    const Index count = std::ssize(some);
    const VectorXd own_weights = data_.weights_of(some);
    double weight = 0;
    for (Index i = 0; has_weights() && i < count; ++i) weight += is_nan(values[i]) ? 0 : own_weights[i];
    // Summing about one of the values keeps a constant column exactly constant.
    const double* first = std::find_if(values, values + count, [](double value) { return !is_nan(value); });
    const double origin = first != values + count ? *first : 0;
    const Index gaps = replace_nans(values, origin, count);
    total.gaps += gaps;
    total.values += count - gaps;
    if (gaps == count) return;
    if (!has_weights()) weight = to_double(count - gaps);
    const double mean = origin + shifted_dot(values, origin, own_weights.data(), count) / weight;
    if (!is_finite(mean)) {
      data_.read(some, {&at(columns_, j), 1}, {values, count, 1, 1, count});
      check_values(j, some, values, Allowed::missing);
      reject(caller(), "the values around ", cell_name(some.front(), j), " are too large to add up");
    }
    total.squares += shifted_squares(values, origin, own_weights.data(), count) - weight * square(mean - origin);
    if (total.weight > 0)
      total.squares += square(mean - total.mean) * weight * (total.weight / (total.weight + weight));
    total.weight += weight;
    total.mean += (mean - total.mean) * (weight / total.weight);
  });
  return result;
}

FOLDWISE_ENTRY std::vector<LevelCounts> StepData::levels_of(IndexSpan rows) const {
  // Small codes are counted in a table, and the rest in a tree.
  const double table_limit = 1024 + 4 * to_double(std::ssize(rows));
  struct Tally {
    std::vector<double> table;
    std::map<double, double> tree;
    double gaps = 0;
  };
  std::vector<Tally> tallies(to_size(width()));
  scan(rows, [&, table_limit](Index j, IndexSpan some, const double* values) {
    Tally& tally = at(tallies, j);
    const double* weights = has_weights() ? data_.weights->data() : nullptr;
    for (Index i = 0; i < std::ssize(some); ++i) {
      const double code = values[i];
      const double count = weights != nullptr ? std::max(1.0, weights[at(some, i)]) : 1;
      if (code >= 0 && code < table_limit && to_double(static_cast<Index>(code)) == code) {
        const auto place = static_cast<Index>(code);
        if (place >= std::ssize(tally.table)) tally.table.resize(to_size(place + 1));
        at(tally.table, place) += count;
      } else if (is_nan(code)) {
        tally.gaps += count;
      } else {
        check_values(j, slice(some, i, 1), values + i, Allowed::missing);
        if (code != std::floor(code))
          reject(caller(), cell_name(at(some, i), j), " is ", to_exact_text(code),
                 ", but a category needs a whole number as the code of a level");
        tally.tree[code] += count;
      }
    }
  });
  const double greatest = has_weights() && !rows.empty() ? std::max(1.0, greatest_of(data_.weights_of(rows))) : 1;
  std::vector<LevelCounts> result;
  for (const Tally& tally : tallies) {
    LevelCounts& levels = result.emplace_back(LevelCounts{.greatest_row_count = greatest});
    const auto add = [&](double code, double count) {
      if (count == 0) return;
      levels.codes.push_back(code);
      levels.counts.push_back(count);
    };
    auto entry = tally.tree.begin();
    for (; entry != tally.tree.end() && entry->first < 0; ++entry) add(entry->first, entry->second);
    for (Index code = 0; code < std::ssize(tally.table); ++code) add(to_double(code), at(tally.table, code));
    for (; entry != tally.tree.end(); ++entry) add(entry->first, entry->second);
    add(not_a_number, tally.gaps);
  }
  return result;
}

/// Returns `compute(data, rows)` for the training rows, by way of the statistics of all the rows where it can.
template <class Statistic, class Compute>
std::vector<Statistic> StepData::shared(WholeStatistics::Cache<Statistic> WholeStatistics::* cache,
                                        const Compute& compute) const {
  if (rows_->whole_ == nullptr || map_ != nullptr) return compute(*this, rows());
  WholeStatistics::Cache<Statistic>& known = rows_->whole_->*cache;
  const std::vector<Indices>& test_sets = rows_->whole_->test_sets;
  std::vector<Statistic> result(to_size(width()));
  if (!rows_->fold_) {
    known.resize(to_size(data_.features()));
    const IndexSpan all = rows();
    const Index strip = data_.x->is_row_major() ? 8 : 1;
    const Index strips = divide_up(width(), strip);
    parallel_for(strips, threads_for(strips, 2 * to_double(width() * std::ssize(all))),
                 [&](Index task, Index /*worker*/) {
                   const StepData own = only(consecutive(std::min(strip, width() - task * strip), task * strip));
                   for (const Index column : own.columns_) at(known, column).clear();
                   for (Index set = -1; set < std::ssize(test_sets); ++set) {
                     for (Index k = 0; Statistic & statistic : compute(own, set < 0 ? all : at(test_sets, set)))
                       at(known, at(own.columns_, k++)).push_back(std::move(statistic));
                   }
                 });
    for (Index j = 0; j < width(); ++j) at(result, j) = at(known, at(columns_, j)).front();
    return result;
  }
  const auto is_known = [&](Index column) { return !known.empty() && !at(known, column).empty(); };
  if (!std::all_of(columns_.begin(), columns_.end(), is_known)) return compute(*this, rows());
  const std::vector<Statistic> held_out =
      test_sets.empty() ? compute(*this, rows_->held_out_) : std::vector<Statistic>();
  for (Index j = 0; j < width(); ++j) {
    const std::vector<Statistic>& own = at(known, at(columns_, j));
    at(result, j) = own.front();
    if (!subtract(at(result, j), test_sets.empty() ? at(held_out, j) : at(own, *rows_->fold_ + 1)))
      at(result, j) = compute(only({&j, 1}), rows()).front();
  }
  return result;
}

FOLDWISE_ENTRY std::vector<ObservedMean> StepData::means() const {
  return shared(&WholeStatistics::means, [](const StepData& data, IndexSpan rows) { return data.means_of(rows); });
}

FOLDWISE_ENTRY std::vector<LevelCounts> StepData::levels() const {
  return shared(&WholeStatistics::levels, [](const StepData& data, IndexSpan rows) { return data.levels_of(rows); });
}

FOLDWISE_ENTRY ColumnSummary StepData::summary() const {
  const MapPtr map = own_map();
  Dataset data = data_.expanded(map.get());
  data.y = {};
  return TrainingSet(data, Indices(rows().begin(), rows().end())).summary();
}

FOLDWISE_ENTRY MatrixXd StepData::matrix(Allowed allowed, Index most_rows) const {
  const IndexSpan some = slice(rows(), 0, most_rows);
  check_memory(caller(), "a copy of a step's columns", bytes_of(std::ssize(some), width()), data_.memory_limit);
  MatrixXd result = allocate(std::ssize(some), width());
  data_.read(some, columns_, result);
  for (Index j = 0; j < width(); ++j) check_values(j, some, &result(0, j), allowed);
  return result;
}

FOLDWISE_ENTRY std::vector<std::vector<double>> StepData::quantiles(std::span<const double> shares,
                                                                    Allowed allowed) const {
  const IndexSpan all = rows();
  std::vector<std::vector<double>> result(to_size(width()));
  parallel_for(
      width(), threads_for(width(), 20 * to_double(width() * std::ssize(all))), [&](Index j, Index /*worker*/) {
        VectorXd values = only({&j, 1}).matrix(allowed);
        std::vector<double> weights;
        std::size_t count = 0;
        for (Index i = 0; i < values.size(); ++i) {
          if (is_nan(values[i])) continue;
          values.data()[count++] = values[i];
          if (has_weights()) weights.push_back(data_.weight(at(all, i)));
        }
        const std::span observed(values.data(), count);
        if (count > 0)
          at(result, j) =
              has_weights() ? weighted_quantiles_of(observed, weights, shares) : quantiles_of(observed, shares);
      });
  return result;
}

}  // namespace foldwise::detail
