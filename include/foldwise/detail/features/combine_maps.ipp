#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/features/combine_maps.hpp>
#include <foldwise/detail/kernels/vector_kernels.hpp>
#include <mutex>

namespace foldwise::detail {

class AffineColumns final : public FeatureMap {
 public:
  AffineColumns(Index inputs, AffineMap map) : FeatureMap(inputs, inputs), map_(std::move(map)) {}

  [[nodiscard]] const AffineMap& map() const { return map_; }

  void make_columns(ReadInputs read, IndexSpan features, View block) const override {
    read(features, block);
    for (Index j = 0; !map_.is_identity() && j < block.cols; ++j)
      shift_and_scale(block.column(j), -map_.shift[at(features, j)], map_.scale[at(features, j)], 0, block.rows);
  }

  [[nodiscard]] double value(ReadInput input, Index j) const override {
    return map_.is_identity() ? input(j) : (input(j) - map_.shift[j]) * map_.scale[j];
  }

  [[nodiscard]] std::vector<Column> describe(const std::vector<Column>& inputs) const override {
    return map_.is_identity() ? inputs : columns_named(names_of(inputs));
  }

  [[nodiscard]] std::vector<Allowed> allowed_inputs(const std::vector<Allowed>& features) const override {
    return map_.is_identity() ? features : FeatureMap::allowed_inputs(features);
  }

  [[nodiscard]] MapPtr basis() const override { return identity_map(inputs()); }
  [[nodiscard]] bool depends_on(ReadInput /*row*/) const override { return !map_.is_identity(); }
  [[nodiscard]] bool keeps_training_rows() const override { return map_.is_identity(); }

  void express(const FeatureMap& basis, Index first, std::vector<Combination>& combinations) const override {
    FeatureMap::express(basis, first, combinations);
    apply_to_last(combinations);
  }

  /// Applies the map to the last `size()` combinations.
  void apply_to_last(std::vector<Combination>& combinations) const {
    for (Index j = 0; j < map_.scale.size(); ++j) {
      Combination& own = at(combinations, std::ssize(combinations) - size() + j);
      if (own.scale != 0) own.shift += map_.shift[j] / own.scale;
      own.scale *= map_.scale[j];
    }
  }

 private:
  AffineMap map_;
};

class Composition final : public FeatureMap {
 public:
  Composition(MapPtr first, MapPtr second)
      : FeatureMap(first->inputs(), second->size(), second->layout().bands),
        first_(std::move(first)),
        second_(std::move(second)) {}

  void make_columns(ReadInputs read, IndexSpan features, View block) const override {
    second_->make_columns([&](IndexSpan inner, View values) { first_->make_columns(read, inner, values); }, features,
                          block);
  }

  void add_entries(ReadInputs read, Index first, RowEntries& entries) const override {
    second_->add_entries([&](IndexSpan inner, View values) { first_->make_columns(read, inner, values); }, first,
                         entries);
  }

  [[nodiscard]] double value(ReadInput input, Index feature) const override {
    return second_->value([&](Index j) { return first_->value(input, j); }, feature);
  }

  [[nodiscard]] std::vector<Column> describe(const std::vector<Column>& inputs) const override {
    return second_->describe(first_->describe(inputs));
  }

  [[nodiscard]] std::vector<Allowed> allowed_inputs(const std::vector<Allowed>& features) const override {
    return first_->allowed_inputs(second_->allowed_inputs(features));
  }

  [[nodiscard]] MapPtr basis() const override {
    if (affine_second() != nullptr) return first_->basis();
    return first_->keeps_training_rows() ? second_->basis() : nullptr;
  }

  void express(const FeatureMap& basis, Index first, std::vector<Combination>& combinations) const override {
    if (affine_second() == nullptr) return second_->express(basis, first, combinations);
    first_->express(basis, first, combinations);
    affine_second()->apply_to_last(combinations);
  }

  [[nodiscard]] bool depends_on(ReadInput row) const override {
    return !first_->keeps_training_rows() || second_->depends_on(row);
  }
  [[nodiscard]] std::vector<MeanFill> mean_fills() const override { return second_->mean_fills(); }

 private:
  [[nodiscard]] const AffineColumns* affine_second() const { return dynamic_cast<const AffineColumns*>(second_.get()); }

  MapPtr first_;
  MapPtr second_;
};

class Stack final : public FeatureMap {
 public:
  /// `starts` has the first feature of each part, and then the number of features.
  Stack(Index inputs, std::vector<StackPart> parts, Indices starts, std::vector<Band> bands)
      : FeatureMap(inputs, starts.back(), std::move(bands)), parts_(std::move(parts)), starts_(std::move(starts)) {}

  void make_columns(ReadInputs read, IndexSpan features, View block) const override {
    for (Index first = 0; first < block.cols;) {
      const Index k = part_of(at(features, first));
      Indices own;
      for (Index j = first; j < block.cols && part_of(at(features, j)) == k; ++j)
        own.push_back(at(features, j) - at(starts_, k));
      const StackPart& part = at(parts_, k);
      part.map->make_columns([&](IndexSpan inner, View values) { read(select(part.columns, inner), values); }, own,
                             block.column_range(first, std::ssize(own)));
      first += std::ssize(own);
    }
  }

  void add_entries(ReadInputs read, Index first, RowEntries& entries) const override {
    for (Index k = 0; const StackPart& part : parts_) {
      part.map->add_entries([&](IndexSpan inner, View values) { read(select(part.columns, inner), values); },
                            first + at(starts_, k++), entries);
    }
  }

  [[nodiscard]] double value(ReadInput input, Index feature) const override {
    const Index k = part_of(feature);
    return at(parts_, k).map->value([&](Index j) { return input(at(at(parts_, k).columns, j)); },
                                    feature - at(starts_, k));
  }

  [[nodiscard]] std::vector<Column> describe(const std::vector<Column>& inputs) const override {
    std::vector<Column> result;
    for (const auto& [columns, map] : parts_) {
      std::vector<Column> own;
      for (const Index j : columns) own.push_back(at(inputs, j));
      for (Column& feature : map->describe(own)) result.push_back(std::move(feature));
    }
    return result;
  }

  [[nodiscard]] std::vector<Allowed> allowed_inputs(const std::vector<Allowed>& features) const override {
    std::vector result(to_size(inputs()), Allowed::anything);
    for (Index k = 0; k < std::ssize(parts_); ++k) {
      const auto& [columns, map] = at(parts_, k);
      const auto own = map->allowed_inputs({features.begin() + at(starts_, k), features.begin() + at(starts_, k + 1)});
      for (Index j = 0; j < std::ssize(own); ++j)
        at(result, at(columns, j)) = std::min(at(result, at(columns, j)), at(own, j));
    }
    return result;
  }

  [[nodiscard]] MapPtr basis() const override {
    std::vector<StackPart> bases = parts_;
    for (StackPart& part : bases) {
      part.map = part.map->basis();
      if (part.map == nullptr) return nullptr;
    }
    return stack(inputs(), std::move(bases));
  }

  void express(const FeatureMap& basis, Index first, std::vector<Combination>& combinations) const override {
    const auto& bases = dynamic_cast<const Stack&>(basis);
    for (Index k = 0; k < std::ssize(parts_); ++k)
      at(parts_, k).map->express(*at(bases.parts_, k).map, first + at(bases.starts_, k), combinations);
  }

  [[nodiscard]] bool depends_on(ReadInput row) const override {
    return std::any_of(parts_.begin(), parts_.end(), [&](const StackPart& part) {
      return part.map->depends_on([&](Index j) { return row(at(part.columns, j)); });
    });
  }

  [[nodiscard]] std::vector<MeanFill> mean_fills() const override {
    std::vector<MeanFill> fills;
    for (Index k = 0; k < std::ssize(parts_); ++k) {
      for (const MeanFill& fill : at(parts_, k).map->mean_fills())
        fills.push_back({at(starts_, k) + fill.feature, at(at(parts_, k).columns, fill.input)});
    }
    return fills;
  }

 private:
  [[nodiscard]] Index part_of(Index feature) const { return place_in(starts_, feature + 1) - 1; }

  std::vector<StackPart> parts_;
  Indices starts_;
};

class OpaqueMap final : public FeatureMap {
 public:
  explicit OpaqueMap(OpaqueStep step) : FeatureMap(step.inputs, step.outputs), step_(std::move(step)) {}

  void make_columns(ReadInputs read, IndexSpan features, View block) const override {
    MatrixXd x(block.rows, inputs());
    read(consecutive(inputs()), x);
    const MatrixXd all = transformed(x);
    for (Index j = 0; j < block.cols; ++j) std::copy_n(&all(0, at(features, j)), block.rows, block.column(j));
  }

  [[nodiscard]] double value(ReadInput input, Index feature) const override {
    MatrixXd x(1, inputs());
    for (Index j = 0; j < inputs(); ++j) x(0, j) = input(j);
    return transformed(x)(0, feature);
  }

  [[nodiscard]] std::vector<Column> describe(const std::vector<Column>& inputs) const override {
    if (!step_.feature_names) reject("feature_names", "a step of your own has no feature_names(names)");
    const std::vector<std::string> names = step_.feature_names(names_of(inputs));
    check_names("a step's feature_names", names, size());
    return columns_named(names);
  }

  [[nodiscard]] std::vector<Allowed> allowed_inputs(const std::vector<Allowed>& /*features*/) const override {
    return std::vector(to_size(inputs()), step_.accepts_missing ? Allowed::missing : Allowed::finite);
  }

 private:
  /// The step never sees a value that it does not accept. The result is then NaN, which makes the caller look for it.
  [[nodiscard]] MatrixXd transformed(const MatrixXd& x) const {
    if (!step_.accepts_missing && !all_finite(x.data(), x.size()))
      return MatrixXd::Constant(x.rows(), size(), not_a_number);
    std::unique_lock lock(mutex_, std::defer_lock);
    if (!step_.thread_safe) lock.lock();
    MatrixXd result = step_.transform(x);
    check_result("ColumnTransformer", "transform", result, x.rows(), size());
    return result;
  }

  OpaqueStep step_;
  mutable std::mutex mutex_;
};

FOLDWISE_ENTRY MapPtr affine_columns(Index inputs, AffineMap map) {
  return std::make_shared<AffineColumns>(inputs, std::move(map));
}

FOLDWISE_ENTRY MapPtr identity_map(Index inputs) { return affine_columns(inputs, {}); }

FOLDWISE_ENTRY MapPtr compose(const MapPtr& first, const MapPtr& second) {
  if (first == nullptr || second == nullptr) return first != nullptr ? first : second;
  return std::make_shared<Composition>(first, second);
}

FOLDWISE_ENTRY MapPtr compose(const std::vector<MapPtr>& maps) {
  MapPtr result;
  for (const MapPtr& map : maps) result = compose(result, map);
  return result;
}

FOLDWISE_ENTRY MapPtr stack(Index inputs, std::vector<StackPart> parts) {
  Indices starts{0};
  std::vector<Band> bands;
  for (const StackPart& part : parts) {
    for (const Band& band : part.map->layout().bands) bands.emplace_back(band).first += starts.back();
    starts.push_back(starts.back() + part.map->size());
  }
  return std::make_shared<Stack>(inputs, std::move(parts), std::move(starts), std::move(bands));
}

FOLDWISE_ENTRY MapPtr opaque_map(OpaqueStep step) { return std::make_shared<OpaqueMap>(std::move(step)); }

FOLDWISE_ENTRY std::string level_name(const Column& column, double code) {
  if (is_nan(code)) return "(missing)";
  return code >= 0 && code < to_double(std::ssize(column.levels)) ? at(column.levels, static_cast<Index>(code))
                                                                  : to_exact_text(code);
}

FOLDWISE_ENTRY std::vector<Column> columns_named(const std::vector<std::string>& names) {
  std::vector<Column> columns(names.size());
  for (std::size_t j = 0; j < names.size(); ++j) columns[j].name = names[j];
  return columns;
}

FOLDWISE_ENTRY std::vector<std::string> names_of(const std::vector<Column>& columns) {
  std::vector<std::string> names(columns.size());
  for (std::size_t j = 0; j < names.size(); ++j) names[j] = columns[j].name;
  return names;
}

}  // namespace foldwise::detail
