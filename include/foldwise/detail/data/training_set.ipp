#include <foldwise/core/rows.hpp>
#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/data/summarise.hpp>
#include <foldwise/extending/training_set.hpp>

namespace foldwise {

namespace detail {

template <class Scatter>
Summary<Scatter> summarise_rows(const TrainingSet& set) {
  const Dataset& data = set.data();
  check_memory(data.caller, "the products of the features and targets", 3 * bytes_of(data.columns(), data.columns()),
               data.memory_limit);
  return summarise<Scatter>(data, set.row_indices(), consecutive(data.columns()));
}

}  // namespace detail

FOLDWISE_ENTRY Moments TrainingSet::moments() const {
  using namespace detail;
  const MomentSummary& raw = raw_moments();
  const Index p = features();
  const auto scale = [&](Index j) { return j < p && !map_.is_identity() ? map_.scale[j] : 1; };
  MatrixXd cross = raw.scatter.values;
  VectorXd mean(raw.columns());
  for (Index j = 0; j < raw.columns(); ++j) {
    mean[j] =
        ((raw.centre.origin[j] - (j < p && !map_.is_identity() ? map_.shift[j] : 0)) + raw.centre.offset[j]) * scale(j);
    for (Index i = j; i < raw.columns(); ++i) cross(i, j) *= scale(i) * scale(j);
  }
  mirror_lower(cross);
  const ConstView all = view(cross);
  return {raw.centre.weight,
          to_matrix(view(mean).row_range(0, p)),
          to_matrix(view(mean).row_range(p, targets())),
          to_matrix(all.block(0, 0, p, p)),
          to_matrix(all.block(0, p, p, targets())),
          to_matrix(all.block(p, p, targets(), targets()))};
}

FOLDWISE_ENTRY TrainingRows TrainingSet::copy_rows() const {
  using namespace detail;
  const IndexSpan chosen = row_indices();
  check_memory(data_.caller, "a copy of the training rows", bytes_of(rows(), data_.columns()), data_.memory_limit);
  TrainingRows copy{{chosen.begin(), chosen.end()},
                    MatrixXd(rows(), features()),
                    MatrixXd(rows(), targets()),
                    data_.weights_of(chosen)};
  const Indices columns = consecutive(data_.columns());
  data_.read(chosen, slice(columns, 0, features()), view(copy.X));
  data_.read(chosen, slice(columns, features(), targets()), view(copy.y));
  for (Index j = 0; j < map_.scale.size(); ++j) {
    for (Index i = 0; i < rows(); ++i) copy.X(i, j) = (copy.X(i, j) - map_.shift[j]) * map_.scale[j];
  }
  return copy;
}

FOLDWISE_ENTRY void TrainingSet::set_map(AffineMap map) {
  if (Numbers(map.shift) != Numbers(map_.shift) || Numbers(map.scale) != Numbers(map_.scale)) row_gram_ = {};
  map_ = std::move(map);
}

FOLDWISE_ENTRY detail::IndexSpan TrainingSet::row_indices() const {
  if (!rows_) rows_ = shared_->rows();
  return *rows_;
}

FOLDWISE_ENTRY const ColumnSummary& TrainingSet::summary() const {
  constexpr Index moments_cost_little = 8;
  if (summary_) return *summary_;
  detail::SquareSummary sums(0);
  if (has_moments() || (features() <= moments_cost_little && !data_.is_sparse() && suits_moments())) {
    const detail::MomentSummary& raw = unchecked_moments();
    sums.centre = raw.centre;
    sums.scatter.values = detail::to_matrix(detail::diagonal_of(raw.scatter.values));
  } else {
    sums = detail::summarise_columns(data_, row_indices());
  }

  detail::check_range(data_, sums);
  return summary_.emplace(std::move(sums), features());
}

FOLDWISE_ENTRY const detail::MomentSummary& TrainingSet::raw_moments() const {
  const detail::MomentSummary& raw = unchecked_moments();
  static_cast<void>(summary());
  return raw;
}

FOLDWISE_ENTRY detail::FactorSummary TrainingSet::raw_factor() const {
  std::optional<detail::FactorSummary> merged = shared_ != nullptr ? shared_->factor(features()) : std::nullopt;
  return merged ? std::move(*merged) : detail::summarise_rows<detail::Triangle>(*this);
}

FOLDWISE_ENTRY const detail::MomentSummary& TrainingSet::unchecked_moments() const {
  if (!moments_ && shared_ != nullptr) moments_ = shared_->moments(features());
  if (!moments_) moments_ = detail::summarise_rows<detail::CrossProducts>(*this);
  return *moments_;
}

}  // namespace foldwise
