#include <foldwise/extending/fast_paths.hpp>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace seams_test {

using namespace support;

/// Least squares on the first so many features. Its path ascends through a whole number.
struct Leading {
  int features = 1;

  using fast_paths_of = Leading;
  static constexpr fw::PathParameter path_parameter{&Leading::features, "features", fw::PathOrder::ascending};
  bool operator==(const Leading&) const = default;

  [[nodiscard]] fw::LinearModel fit(const MatrixXd& X, const VectorXd& y) const {
    const fw::LinearModel narrow = fw::OLS{}.fit(MatrixXd(X.leftCols(std::min<Index>(features, X.cols()))), y);
    VectorXd w = VectorXd::Zero(X.cols());
    w.head(narrow.coefficients().size()) = narrow.coefficients();
    return {w, narrow.intercept()};
  }

  [[nodiscard]] fw::LinearFits solve(const fw::TrainingSet& set) const {
    const double count = features;
    return solve_path(set, {&count, 1});
  }

  /// Conjugate directions: each feature adds its part that is orthogonal to the earlier ones.
  [[nodiscard]] static fw::LinearFits solve_path(const fw::TrainingSet& set, std::span<const double> counts) {
    if (!std::is_sorted(counts.begin(), counts.end())) throw std::logic_error("the path must ascend");
    const fw::Moments m = set.moments();
    MatrixXd directions = MatrixXd::Identity(set.features(), set.features());
    MatrixXd w = MatrixXd::Zero(set.features(), std::ssize(counts));
    VectorXd intercepts = VectorXd::Constant(w.cols(), m.y_mean[0]);
    for (Index j = 0; j < set.features(); ++j) {
      const VectorXd own = directions.col(j);
      const VectorXd image = m.xx.lazyProduct(own);
      for (Index later = j + 1; later < set.features(); ++later)
        directions.col(later) -= image[later] / image.dot(own) * own;
      for (Index k = 0; k < w.cols(); ++k) {
        if (static_cast<double>(j) >= counts[static_cast<std::size_t>(k)]) continue;
        const double step = own.dot(m.xy.col(0)) / image.dot(own);
        w.col(k) += step * own;
        intercepts[k] -= step * own.dot(m.x_mean);
      }
    }
    return {w, intercepts};
  }
};

TEST_CASE("An estimator can name the parameter of its path") {
  const Problem problem = make_problem();
  CHECK(fw::check_estimator(Leading{3}).passed());

  const auto search = fw::grid_search(std::vector<Leading>{{5}, {1}, {3}}, problem.X, problem.y, fw::KFold{});
  CHECK(search.method() == fw::Method::moments);
  CHECK(search.parameter_names().back() == "features");
  CHECK(search.parameter_labels(2).back() == "3");
  const MatrixXd three = problem.X.leftCols(3);
  CHECK(relative_error(search.mean_scores()[2], fw::cross_validate(fw::OLS{}, three, problem.y, fw::KFold{}).mean()) <
        1e-9);

  const auto path = fw::regularization_path(Leading{}, problem.X, problem.y, {4, 2});
  CHECK(relative_error(path.coefficients().col(1), Leading{2}.fit(problem.X, problem.y).coefficients()) < 1e-9);
}

/// A line through the origin, in the first feature alone.
struct Proportional {
  using fast_paths_of = Proportional;
  bool operator==(const Proportional&) const = default;

  [[nodiscard]] static fw::LinearModel fit(const MatrixXd& X, const VectorXd& y) {
    return {VectorXd::Unit(X.cols(), 0) * X.col(0).dot(y) / X.col(0).squaredNorm(), 0};
  }

  [[nodiscard]] static fw::LinearFits solve(const fw::TrainingSet& set) {
    const fw::TrainingRows rows = set.copy_rows();
    return {fit(rows.X, rows.y).coefficients(), VectorXd::Zero(1)};
  }

  static void leave_one_out(const fw::LeaveOneOutRequest& request) {
    const fw::TrainingRows rows = request.set.copy_rows();
    const Eigen::ArrayXd x = rows.X.col(0);
    const Eigen::ArrayXd xy = x * rows.y.col(0).array();
    request.deliver(rows.indices, 0, (x * (xy.sum() - xy) / (x.square().sum() - x.square())).matrix().transpose());
  }
};

TEST_CASE("A leave-one-out formula is used only where it leaves the row out of every step") {
  const Problem problem = make_problem();
  const auto alone = fw::cross_validate(Proportional{}, problem.X, problem.y, fw::LeaveOneOut{});
  CHECK(alone.method() == fw::Method::leverages);
  CHECK(fw::check_estimator(Proportional{}).passed());

  const fw::Pipeline scaled{fw::StandardScaler{}, Proportional{}};
  CHECK(fw::cross_validate(scaled, problem.X, problem.y, fw::LeaveOneOut{}).method() != fw::Method::leverages);
  CHECK(fw::check_estimator(scaled).passed());
}

TEST_CASE("A path's order says which candidate is the simpler") {
  Problem problem = make_problem();
  const auto search = fw::grid_search(std::vector<Leading>{{7}, {5}, {6}}, problem.X, problem.y, fw::KFold{});
  CHECK(fw::detail::simpler(Leading{5}, Leading{6}));
  CHECK(search.best_estimator().features == 5);
}

/// It forgets that the intercept is not a coefficient.
struct TooLong : Proportional {
  using fast_paths_of = TooLong;
  [[nodiscard]] static fw::LinearFits solve(const fw::TrainingSet& set) {
    return {MatrixXd::Zero(set.features() + 1, 1), VectorXd::Zero(1)};
  }
  static void leave_one_out(const fw::LeaveOneOutRequest& request) {
    request.deliver(request.set.copy_rows().indices, 0, MatrixXd::Zero(request.set.rows(), 1));
  }
};

TEST_CASE("A fast path that breaks its contract is refused") {
  const Problem problem = make_problem({.weighted = true});
  check_rejects([&] { return fw::cross_validate(TooLong{}, problem.X, problem.y, fw::KFold{}); },
                {"6 rows of coefficients", "5 features"});
  check_rejects([&] { return fw::cross_validate(TooLong{}, problem.X, problem.y, fw::LeaveOneOut{}); },
                {"delivered 60 x 1"});
  check_rejects(
      [&] {
        return fw::cross_validate(Proportional{}, problem.X, problem.y, fw::LeaveOneOut{},
                                  {.weights = problem.weights});
      },
      {"no fit(X, y, weights)"});
}

/// The absolute values of the inputs, as a step that shares the pass over the data.
struct Magnitudes {
  struct Map final : fw::detail::FeatureMap {
    explicit Map(Index columns) : FeatureMap(columns, columns) {}
    void make_columns(fw::detail::ReadInputs read, fw::detail::IndexSpan features,
                      fw::detail::View block) const override {
      read(features, block);
      for (Index j = 0; j < block.cols; ++j) {
        for (Index i = 0; i < block.rows; ++i) block(i, j) = std::abs(block(i, j));
      }
    }
    [[nodiscard]] double value(fw::detail::ReadInput input, Index j) const override { return std::abs(input(j)); }
    [[nodiscard]] std::vector<fw::Column> describe(const std::vector<fw::Column>& inputs) const override {
      return inputs;
    }
  };

  struct Fitted {
    using fast_paths_of = Fitted;
    [[nodiscard]] std::shared_ptr<const Map> feature_map() const { return map; }
    [[nodiscard]] static MatrixXd transform(const MatrixXd& X) { return X.cwiseAbs(); }
    std::shared_ptr<const Map> map;
  };

  using fast_paths_of = Magnitudes;
  bool operator==(const Magnitudes&) const = default;
  [[nodiscard]] static Fitted fit_width(Index inputs) { return {std::make_shared<const Map>(inputs)}; }
  [[nodiscard]] static Fitted fit(const MatrixXd& X) { return fit_width(X.cols()); }
};

TEST_CASE("Any feature map keeps a pipeline on the shared pass") {
  Problem problem = make_problem();
  problem.X.rowwise() -= problem.X.colwise().mean();
  const MatrixXd expanded = problem.X.cwiseAbs();
  const fw::Pipeline mapped{Magnitudes{}, fw::StandardScaler{}, fw::Ridge{}};
  const fw::Pipeline plain{fw::StandardScaler{}, fw::Ridge{}};
  const auto result = fw::cross_validate(mapped, problem.X, problem.y, fw::KFold{});
  CHECK(result.method() == fw::Method::moments);
  CHECK(relative_error(result.scores(), fw::cross_validate(plain, expanded, problem.y, fw::KFold{}).scores()) < 1e-12);
  CHECK(relative_error(mapped.fit(problem.X, problem.y).predict(problem.X),
                       plain.fit(expanded, problem.y).predict(expanded)) < 1e-12);
}

}  // namespace seams_test
