#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/features/combine_maps.hpp>
#include <foldwise/preprocessing/one_hot_encoder.hpp>

namespace foldwise {

namespace detail {

/// Finds the position of a code among a category's levels.
class LevelFinder {
 public:
  explicit LevelFinder(const OneHotEncoding::Category& category)
      : levels_(category.levels),
        has_gaps_(!levels_.empty() && is_nan(levels_.back())),
        other_(category.has_rare ? std::ssize(levels_) : -1) {
    if (has_gaps_) levels_.pop_back();
    for (Index k = 0; k < std::ssize(levels_); ++k) {
      const double code = at(levels_, k);
      if (!is_finite(code) || code != std::floor(code) || (k > 0 && !(code > at(levels_, k - 1))))
        reject("OneHotEncoding", "a level is ", code, "; levels must be whole numbers that ascend, with NaN last");
      if (code < 0 || code > to_double(1024 + 8 * std::ssize(levels_))) continue;
      table_.resize(static_cast<std::size_t>(code) + 1, static_cast<std::int32_t>(other_));
      table_.back() = static_cast<std::int32_t>(k);
    }
  }

  /// The rare levels are all at the position after the others. Without any, an unseen level is at -1.
  [[nodiscard]] Index position(double code) const {
    if (code >= 0 && code < to_double(std::ssize(table_))) {
      if (const auto place = static_cast<Index>(code); to_double(place) == code) return at(table_, place);
    }
    return search(code);
  }

 private:
  [[nodiscard]] FOLDWISE_OUT_OF_LINE Index search(double code) const {
    if (is_nan(code)) return has_gaps_ ? std::ssize(levels_) : other_;
    if (is_infinite(code) || code != std::floor(code))
      reject("OneHotEncoder", "X has the value ", to_exact_text(code),
             " in a category, but the code of a level must be a whole number");
    const auto found = std::lower_bound(levels_.begin(), levels_.end(), code);
    return found != levels_.end() && *found == code ? found - levels_.begin() : other_;
  }

  std::vector<double> levels_;  ///< Without NaN.
  bool has_gaps_;
  Index other_;
  std::vector<std::int32_t> table_;  ///< The positions of the small codes.
};

class OneHot final : public FeatureMap {
 public:
  using Category = OneHotEncoding::Category;

  /// `training` is empty if the training rows are not known.
  OneHot(std::vector<Category> categories, bool drop_first, std::vector<LevelCounts> training, Index min_count)
      : FeatureMap(std::ssize(categories), starts_of(categories, drop_first).back(),
                   bands_of(starts_of(categories, drop_first))),
        categories_(std::move(categories)),
        dropped_(drop_first ? 1 : 0),
        starts_(starts_of(categories_, drop_first)),
        finders_(categories_.begin(), categories_.end()),
        training_(std::move(training)),
        min_count_(min_count) {}

  void make_columns(ReadInputs read, IndexSpan features, View block) const override {
    spread_entries(read, features, block);
  }

  void add_entries(ReadInputs read, Index first, RowEntries& entries) const override {
    const RowEntries::Writer writer = entries.writer();
    Scratch scratch;
    const View codes = scratch.block(entries.rows(), inputs());
    read(consecutive(inputs()), codes);
    for (Index j = 0; j < inputs(); ++j) {
      const LevelFinder& finder = at(finders_, j);
      const Index start = first + at(starts_, j) - dropped_;
      for (Index i = 0; i < codes.rows; ++i) {
        if (const Index position = finder.position(codes.column(j)[i]); position >= dropped_)
          writer.add(i, start + position, 1);
      }
    }
  }

  [[nodiscard]] double value(ReadInput input, Index feature) const override {
    const Index j = place_in(starts_, feature + 1) - 1;
    return feature_of(j, input(j)) == feature ? 1 : 0;
  }

  [[nodiscard]] std::vector<Column> describe(const std::vector<Column>& inputs) const override {
    std::vector<Column> result;
    for (Index j = 0; j < this->inputs(); ++j) {
      const std::vector<double>& codes = at(categories_, j).levels;
      for (Index k = dropped_; k < dropped_ + at(starts_, j + 1) - at(starts_, j); ++k)
        result.push_back({join(
            {at(inputs, j).name, "=", k < std::ssize(codes) ? level_name(at(inputs, j), at(codes, k)) : "(rare)"})});
    }
    return result;
  }

  [[nodiscard]] std::vector<Allowed> allowed_inputs(const std::vector<Allowed>& /*features*/) const override {
    return std::vector(to_size(inputs()), Allowed::missing);
  }

  /// Every level has a column in the basis.
  [[nodiscard]] MapPtr basis() const override {
    std::vector<Category> all;
    all.reserve(training_.size());
    for (const LevelCounts& levels : training_) all.push_back({levels.codes});
    return std::make_shared<OneHot>(std::move(all), false, std::vector<LevelCounts>(), 1);
  }

  void express(const FeatureMap& basis, Index first, std::vector<Combination>& combinations) const override {
    const Index start = std::ssize(combinations);
    combinations.resize(to_size(start + size()));
    for (Index j = 0; j < inputs(); ++j) {
      for (const double code : at(dynamic_cast<const OneHot&>(basis).categories_, j).levels) {
        if (const Index feature = feature_of(j, code); feature >= 0)
          at(combinations, start + feature).terms.push_back({first, 1});
        ++first;
      }
    }
  }

  /// A row matters if its level could become rare without it, or if it is the only row of the reference level.
  [[nodiscard]] bool depends_on(ReadInput row) const override {
    for (Index j = 0; j < inputs() && (min_count_ > 1 || dropped_ > 0); ++j) {
      const double code = row(j);
      const Index position = at(finders_, j).position(code);
      if (position == std::ssize(at(categories_, j).levels) || (min_count_ == 1 && position > 0)) continue;
      const LevelCounts& seen = at(training_, j);
      const auto end = seen.codes.end() - (is_nan(seen.codes.back()) ? 1 : 0);
      const Index level = (is_nan(code) ? end : std::lower_bound(seen.codes.begin(), end, code)) - seen.codes.begin();
      if (at(seen.counts, level) - seen.greatest_row_count < to_double(min_count_)) return true;
    }
    return false;
  }

 private:
  /// The first feature of each category, and then the number of features.
  static Indices starts_of(const std::vector<Category>& categories, bool drop_first) {
    Indices starts{0};
    for (const Category& category : categories)
      starts.push_back(starts.back() + std::max<Index>(0, std::ssize(category.levels) + (category.has_rare ? 1 : 0) -
                                                              (drop_first ? 1 : 0)));
    return starts;
  }

  static std::vector<Band> bands_of(const Indices& starts) {
    std::vector<Band> bands;
    for (std::size_t j = 0; j + 1 < starts.size(); ++j) bands.push_back({starts[j], starts[j + 1] - starts[j], 1, 1});
    return bands;
  }

  /// The feature that is 1 for a code of category `j`, or -1 if there is none.
  [[nodiscard]] Index feature_of(Index j, double code) const {
    const Index position = at(finders_, j).position(code) - dropped_;
    return position < 0 ? -1 : at(starts_, j) + position;
  }

  std::vector<Category> categories_;
  Index dropped_;
  Indices starts_;
  std::vector<LevelFinder> finders_;
  std::vector<LevelCounts> training_;
  Index min_count_;
};

}  // namespace detail

FOLDWISE_ENTRY OneHotEncoding::OneHotEncoding(std::vector<Category> categories, bool drop_first,
                                              std::vector<detail::LevelCounts> training, Index min_count)
    : MappedStep("OneHotEncoder",
                 std::make_shared<detail::OneHot>(categories, drop_first, std::move(training), min_count)),
      categories_(std::move(categories)),
      drop_first_(drop_first) {}

FOLDWISE_ENTRY OneHotEncoding OneHotEncoder::fit_on(const detail::StepData& data) const {
  detail::check_at_least(data.caller(), "min_count", min_count, 1);
  std::vector<detail::LevelCounts> training = data.levels();
  std::vector<OneHotEncoding::Category> categories;
  for (const detail::LevelCounts& seen : training) {
    OneHotEncoding::Category& category = categories.emplace_back();
    for (std::size_t k = 0; k < seen.codes.size(); ++k) {
      // The margin absorbs the rounding of fractional weights.
      const bool is_rare = seen.counts[k] < detail::to_double(min_count) - 1e-6;
      category.has_rare = category.has_rare || is_rare;
      if (!is_rare) category.levels.push_back(seen.codes[k]);
    }
  }
  return {std::move(categories), drop_first, std::move(training), min_count};
}

}  // namespace foldwise
