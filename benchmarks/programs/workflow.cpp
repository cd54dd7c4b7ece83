// What surrounds a search: reading, streaming, curves, feature selection and clustering.

#include "tasks.hpp"

namespace benchmarks {
namespace {

const fw::KFold five_folds{.folds = 5};

template <class Splitter>
void search_on(const Trial& trial, const Data& data) {
  time_search(trial, with_alphas(fw::Ridge{}, data.ridge_alphas), data.X, data.y, Splitter{.folds = 10});
}

void streamed_search(const Trial& trial, const Data& data) {
  constexpr Eigen::Index chunk = 20'000;
  const std::vector<fw::Lasso> candidates = lassos(data);
  const auto search = trial.time([&] {
    fw::FoldMoments moments(data.X.cols(), {.folds = 10});
    for (Eigen::Index first = 0; first < data.X.rows(); first += chunk) {
      const Eigen::Index rows = std::min(chunk, data.X.rows() - first);
      moments.add(data.X.middleRows(first, rows), data.y.segment(first, rows));
    }
    return fw::grid_search(candidates, moments);
  });
  trial.save(search.best_estimator().alpha, search.best_model().coefficients());
}

void learning_curve(const Trial& trial, const Data& data) {
  trial.time([&] { return fw::learning_curve(fw::Ridge{}, data.X, data.y, five_folds); });
}

void validation_curve(const Trial& trial, const Data& data) {
  const fw::Grid grid{[](double alpha) { return fw::Ridge{.alpha = alpha}; },
                      fw::Axis{"alpha", fw::geomspace(1, 1e6, 10)}};
  trial.time([&] { return fw::validation_curve(grid, data.X, data.y, five_folds); });
}

void nested_search(const Trial& trial, const Data& data) {
  const fw::Tuned tuned{lassos(data), five_folds};
  trial.time([&] { return fw::cross_validate(tuned, data.X, data.y, five_folds); });
}

void best_subset(const Trial& trial, const Data& data) {
  trial.time([&] { return fw::best_subset(fw::OLS{}, data.X, data.y, five_folds); });
}

void forward_selection(const Trial& trial, const Data& data) {
  trial.time([&] { return fw::forward_selection(fw::OLS{}, data.X, data.y, five_folds, {.max_features = 10}); });
}

void bagging(const Trial& trial, const Data& data) {
  trial.time([&] { return fw::Bagging{.estimator = fw::Ridge{}, .bags = 20}.fit(data.X, data.y); });
}

void k_means(const Trial& trial, const Data& data) {
  const fw::KMeans means{.clusters = 32, .initial_centroids = data.X.topRows(32), .max_iterations = 50};
  trial.time([&] { return means.fit(data.X); });
}

void read_csv(const Trial& trial, const Data& data) {
  trial.time([&] {
    const fw::Table table = fw::read_csv(data.folder / "X.csv");
    return table.matrix(table.names());
  });
}

Tasks tasks() {
  return {
      {"k_fold_search", search_on<fw::KFold>},
      {"time_series_search", search_on<fw::TimeSeriesSplit>},
      {"streamed_search", streamed_search},
      {"learning_curve", learning_curve},
      {"validation_curve", validation_curve},
      {"nested_search", nested_search},
      {"best_subset", best_subset},
      {"forward_selection", forward_selection},
      {"bagging", bagging},
      {"k_means", k_means},
      {"read_csv", read_csv},
  };
}

}  // namespace
}  // namespace benchmarks

int main(int argc, char** argv) { return benchmarks::run_foldwise_program(argc, argv, benchmarks::tasks()); }
