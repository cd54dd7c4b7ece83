// Tables with categories and gaps, and additive models.

#include "tasks.hpp"

namespace benchmarks {
namespace {

/// The columns of whole numbers.
std::vector<fw::Index> categories_of(const Eigen::MatrixXd& X) {
  std::vector<fw::Index> columns;
  for (fw::Index j = 0; j < X.cols(); ++j) {
    if (X.col(j).array().round().matrix() == X.col(j)) columns.push_back(j);
  }
  return columns;
}

auto encoder_for(const Data& data) { return fw::ColumnTransformer{fw::On{categories_of(data.X), fw::OneHotEncoder{}}}; }

template <class Estimator>
auto at_alphas(const Estimator& estimator, const Eigen::VectorXd& alphas) {
  return fw::AlphaCandidates{estimator}.at({alphas.data(), static_cast<std::size_t>(alphas.size())});
}

template <class Estimator>
void fit_table(const Trial& trial, const Data& data) {
  const fw::Pipeline pipeline{encoder_for(data), Estimator{}};
  trial.time([&] { return pipeline.fit(data.X, data.y); });
}

void table_lasso_search(const Trial& trial, const Data& data) {
  const auto candidates =
      at_alphas(fw::Pipeline{encoder_for(data), fw::StandardScaler{}, fw::Lasso{}}, data.lasso_alphas);
  trial.time([&] { return fw::grid_search(candidates, data.X, data.y, ten_folds); });
}

/// A search with an imputer, and a gap in one of every `spacing` cells of the first `columns` columns, if there are
/// any.
template <class Estimator, class Splitter>
void search_with_gaps(const Trial& trial, const Data& data, const Estimator& estimator, const Eigen::VectorXd& alphas,
                      const Splitter& splitter, fw::Index columns, fw::Index spacing) {
  if (columns == 0) {
    const auto candidates = at_alphas(estimator, alphas);
    trial.time([&] { return fw::grid_search(candidates, data.X, data.y, splitter); });
    return;
  }
  Eigen::MatrixXd X = data.X;
  fw::detail::Random random(0);
  for (fw::Index i = 0; i < X.rows() * columns; ++i)
    X(i) = random.below(spacing) == 0 ? std::numeric_limits<double>::quiet_NaN() : X(i);
  const auto candidates = at_alphas(fw::Pipeline{fw::MeanImputer{}, estimator}, alphas);
  trial.time([&] { return fw::grid_search(candidates, X, data.y, splitter); });
}

template <bool HasGaps>
void gaps_lasso_search(const Trial& trial, const Data& data) {
  search_with_gaps(trial, data, fw::Pipeline{fw::StandardScaler{}, fw::Lasso{}}, data.lasso_alphas, ten_folds,
                   HasGaps ? data.X.cols() : 0, 33);
}

template <bool HasGaps>
void gaps_leave_one_out(const Trial& trial, const Data& data) {
  search_with_gaps(trial, data, fw::Ridge{}, fw::geomspace(100, 1e-3, 20), fw::LeaveOneOut{}, HasGaps ? 1 : 0, 100);
}

void spline_search(const Trial& trial, const Data& data) {
  const fw::ColumnTransformer columns{
      fw::On{{0, 1, 2, 3, 4, 5, 6, 7}, fw::MeanImputer{}, fw::SplineFeatures{.knots = 10}},
      fw::On{{8}, fw::OneHotEncoder{}}};
  const auto candidates = at_alphas(fw::Pipeline{columns, fw::Ridge{}}, fw::geomspace(100, 1e-3, 20));
  trial.time([&] { return fw::grid_search(candidates, data.X, data.y, fw::KFold{}); });
}

void additive(const Trial& trial, const Data& data) {
  trial.time([&] { return fw::AdditiveModel{}.fit(data.X, data.y); });
}

Tasks tasks() {
  return {
      {"ridge_fit", fit_table<fw::Ridge>},
      {"logistic_fit", fit_table<fw::LogisticRegression>},
      {"table_lasso_search", table_lasso_search},
      {"lasso_search", gaps_lasso_search<false>},
      {"lasso_search_with_gaps", gaps_lasso_search<true>},
      {"ridge_leave_one_out", gaps_leave_one_out<false>},
      {"ridge_leave_one_out_with_gaps", gaps_leave_one_out<true>},
      {"spline_search", spline_search},
      {"additive", additive},
  };
}

}  // namespace
}  // namespace benchmarks

int main(int argc, char** argv) { return benchmarks::run_foldwise_program(argc, argv, benchmarks::tasks()); }
