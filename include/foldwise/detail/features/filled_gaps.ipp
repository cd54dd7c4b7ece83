#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/features/combine_maps.hpp>
#include <foldwise/detail/kernels/vector_kernels.hpp>
#include <foldwise/preprocessing/mean_imputer.hpp>

namespace foldwise {

namespace detail {

/// The columns that had gaps in the training rows.
inline Indices columns_with_gaps(const std::vector<ObservedMean>& training) {
  Indices columns = consecutive(std::ssize(training));
  erase_where(columns, [&](Index j) { return at(training, j).gaps == 0; });
  return columns;
}

/// Each input with its gaps filled, and then an indicator of the gaps for some of them.
class FilledGaps final : public FeatureMap {
 public:
  /// `training` is empty if the training rows are not known.
  FilledGaps(VectorXd fills, Indices indicated, std::vector<ObservedMean> training, bool is_mean)
      : FeatureMap(fills.size(), fills.size() + std::ssize(indicated), bands_of(fills.size(), indicated, training)),
        fills_(std::move(fills)),
        indicated_(std::move(indicated)),
        training_(std::move(training)),
        with_gaps_(columns_with_gaps(training_)),
        is_mean_(is_mean) {}

  void make_columns(ReadInputs read, IndexSpan features, View block) const override {
    Indices sources(features.begin(), features.end());
    for (Index& j : sources) j = source_of(j);
    read(sources, block);
    for (Index j = 0; j < block.cols; ++j) {
      double* column = block.column(j);
      if (at(features, j) < inputs()) {
        replace_nans(column, fills_[at(features, j)], block.rows);
      } else {
        for (Index i = 0; i < block.rows; ++i) column[i] = is_nan(column[i]) ? 1 : 0;
      }
    }
  }

  void add_entries(ReadInputs read, Index first, RowEntries& entries) const override {
    if (layout().bands.empty()) return;
    const RowEntries::Writer writer = entries.writer();
    Scratch scratch;
    const View block = scratch.block(entries.rows(), std::ssize(indicated_));
    read(indicated_, block);
    Indices gaps(to_size(block.rows));
    for (Index k = 0; k < block.cols; ++k) {
      // Listing the gaps without a branch is faster, since they cannot be predicted.
      Index count = 0;
      for (Index i = 0; i < block.rows; ++i) {
        at(gaps, count) = i;
        count += is_nan(block.column(k)[i]) ? 1 : 0;
      }
      for (const Index i : slice(gaps, 0, count)) writer.add(i, first + inputs() + k, 1);
    }
  }

  [[nodiscard]] double value(ReadInput input, Index feature) const override {
    const double x = input(source_of(feature));
    if (feature >= inputs()) return is_nan(x) ? 1 : 0;
    return is_nan(x) ? fills_[feature] : x;
  }

  [[nodiscard]] std::vector<Column> describe(const std::vector<Column>& inputs) const override {
    std::vector<Column> result = inputs;
    for (const Index j : indicated_) result.push_back({at(inputs, j).name + ":missing"});
    return result;
  }

  [[nodiscard]] std::vector<Allowed> allowed_inputs(const std::vector<Allowed>& /*features*/) const override {
    return std::vector(to_size(inputs()), Allowed::missing);
  }

  /// A column with another fill is this one plus a multiple of its indicator.
  [[nodiscard]] MapPtr basis() const override {
    if (with_gaps_.empty()) return identity_map(inputs());
    return std::make_shared<FilledGaps>(fills_, with_gaps_, training_, is_mean_);
  }

  void express(const FeatureMap& basis, Index first, std::vector<Combination>& combinations) const override {
    const Index start = std::ssize(combinations);
    for (Index j = 0; j < inputs(); ++j) combinations.push_back({{{first + j, 1}}});
    const auto* whole = dynamic_cast<const FilledGaps*>(&basis);
    if (whole == nullptr) return;
    for (Index k = 0; k < std::ssize(whole->indicated_); ++k) {
      const Index j = at(whole->indicated_, k);
      at(combinations, start + j).terms.push_back({first + inputs() + k, fills_[j] - whole->fills_[j]});
      if (is_in(indicated_, j)) combinations.push_back({{{first + inputs() + k, 1}}});
    }
  }

  [[nodiscard]] bool keeps_training_rows() const override { return with_gaps_.empty(); }

  [[nodiscard]] bool depends_on(ReadInput row) const override {
    return !is_mean_ && std::any_of(with_gaps_.begin(), with_gaps_.end(), [&](Index j) { return !is_nan(row(j)); });
  }

  [[nodiscard]] std::vector<MeanFill> mean_fills() const override {
    std::vector<MeanFill> fills;
    for (Index k = 0; is_mean_ && k < std::ssize(with_gaps_); ++k)
      fills.push_back({at(with_gaps_, k), at(with_gaps_, k)});
    return fills;
  }

 private:
  /// The indicators are a band if their density is known.
  static std::vector<Band> bands_of(Index inputs, const Indices& indicated, const std::vector<ObservedMean>& training) {
    if (indicated.empty() || training.empty()) return {};
    double entries = 0;
    for (const Index j : indicated)
      entries += to_double(at(training, j).gaps) / to_double(at(training, j).gaps + at(training, j).values);
    return {{inputs, std::ssize(indicated), std::ssize(indicated), entries}};
  }

  [[nodiscard]] Index source_of(Index feature) const {
    return feature < inputs() ? feature : at(indicated_, feature - inputs());
  }

  VectorXd fills_;
  Indices indicated_;
  std::vector<ObservedMean> training_;
  Indices with_gaps_;
  bool is_mean_;
};

}  // namespace detail

FOLDWISE_ENTRY Imputation::Imputation(Eigen::VectorXd means, std::vector<Index> indicated,
                                      const std::vector<detail::ObservedMean>& training, bool is_mean)
    : MappedStep(is_mean || training.empty() ? "MeanImputer" : "MedianImputer",
                 std::make_shared<detail::FilledGaps>(means, indicated, training, is_mean)),
      means_(std::move(means)),
      indicated_(std::move(indicated)) {
  detail::check_finite("Imputation", "means", means_);
  detail::check_ascending("Imputation", "indicated", indicated_, means_.size());
}

FOLDWISE_ENTRY Imputation MeanImputer::fit_on(const detail::StepData& data) const {
  const std::vector<detail::ObservedMean> training = data.means();
  Eigen::VectorXd means(data.width());
  for (Index j = 0; j < means.size(); ++j) means[j] = detail::at(training, j).mean;
  return {std::move(means), indicators ? detail::columns_with_gaps(training) : detail::Indices(), training, true};
}

FOLDWISE_ENTRY Imputation MedianImputer::fit_on(const detail::StepData& data) const {
  constexpr double half = 0.5;
  const std::vector<detail::ObservedMean> training = data.means();
  Eigen::VectorXd medians(data.width());
  for (Index j = 0; const auto& middle : data.quantiles({&half, 1}, detail::Allowed::missing))
    medians[j++] = middle.empty() ? 0 : middle.front();
  return {std::move(medians), indicators ? detail::columns_with_gaps(training) : detail::Indices(), training, false};
}

}  // namespace foldwise
