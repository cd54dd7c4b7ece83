#include <foldwise/foldwise.hpp>

#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/refits.hpp"
#include "support/table.hpp"
#include "support/test.hpp"

namespace learning_curve_test {

using namespace support;

TEST_CASE("The learning curve of Ng's exercise reproduces", "[reference]") {
  const Table data = reference_table("textbook/ng_ex5.csv");
  const Table published = reference_table("textbook/published.csv").where("dataset", "ng_ex5");
  fw::Split split;
  for (Index row = 0; row < data.rows(); ++row) {
    if (data.text(row, "split") != "test")
      (data.text(row, "split") == "train" ? split.train : split.test).push_back(row);
  }
  const fw::LearningCurve curve =
      fw::learning_curve(fw::OLS{}, MatrixXd(data.column("x")), data.column("y"), fw::GivenSplits{{split}},
                         {.sizes = row_range(2, 13), .shuffle = false});
  CHECK(entrywise_error(curve.training.mean / 2,
                        published.where("quantity", "learning_curve_train_half_mse").column("published"), 1) < 1e-6);
  CHECK(entrywise_error(curve.validation.mean / 2,
                        published.where("quantity", "learning_curve_validation_half_mse").column("published")) < 1e-6);
}

/// Ridge with no fast path. It notes the rows that it is fitted on.
struct NotedRidge {
  std::vector<Rows>* subsets;
  [[nodiscard]] fw::LinearModel fit(const MatrixXd& X, const VectorXd& y) const { return ridge(1).fit(X, y); }
  [[nodiscard]] fw::LinearModel fit(const MatrixXd& X, const VectorXd& y, const VectorXd& weights) const {
    return ridge(1).fit(X, y, weights);
  }
  [[nodiscard]] NotedRidge for_rows(const Rows& rows) const {
    subsets->push_back(rows);
    return *this;
  }
};

TEST_CASE("A learning curve's subsets are nested training rows, and its scores are those of refits on them") {
  const Problem problem = make_problem({.rows = 63, .weighted = GENERATE(false, true)});
  const fw::KFold folds{.folds = 3};
  const fw::LearningCurveOptions options{.points = 4, .weights = problem.weights};
  std::vector<Rows> subsets;
  const fw::LearningCurve plain = fw::learning_curve(NotedRidge{&subsets}, problem.X, problem.y, folds, options);
  const fw::LearningCurve fast = fw::learning_curve(ridge(1), problem.X, problem.y, folds, options);
  CHECK(identical(fast.values, vector_of({10, 21, 31, 42})));
  CHECK(entrywise_error(fast.training.scores, plain.training.scores) < 1e-9);
  CHECK(entrywise_error(fast.validation.scores, plain.validation.scores) < 1e-9);
  REQUIRE(subsets.size() == 12);
  const Splits splits = splits_of(folds, 63);
  for (std::size_t i = 0; i < 12; ++i) {
    const auto point = static_cast<Index>(i % 4);
    const auto fold = static_cast<Index>(i / 4);
    CHECK(std::ranges::includes(point < 3 ? subsets[i + 1] : splits[i / 4].train, subsets[i]));
    CHECK(static_cast<double>(subsets[i].size()) == fast.values(point));
    const VectorXd scores =
        refit_scores(ridge(1), problem, {{subsets[i], subsets[i]}, {subsets[i], splits[i / 4].test}});
    CHECK(entrywise_error(vector_of({fast.training.scores(point, fold), fast.validation.scores(point, fold)}), scores) <
          1e-9);
  }
  CHECK(relative_error(fast.baseline,
                       fw::cross_validate(ridge(1e30), problem.X, problem.y, folds, options_for(problem)).mean()) <
        1e-12);
}

TEST_CASE("A pooled learning curve pools each size by itself") {
  const Problem problem = make_problem({.rows = 20});
  const auto metric = fw::pooled(fw::r2_score);
  const fw::LearningCurve curve =
      fw::learning_curve(ridge(1), problem.X, problem.y, fw::LeaveOneOut{}, metric, {.sizes = {8, 19}});
  CHECK(relative_error(curve.validation.mean(1),
                       fw::cross_validate(ridge(1), problem.X, problem.y, fw::LeaveOneOut{}, metric).mean()) < 1e-9);
  CHECK(curve.validation.mean(0) != curve.validation.mean(1));
  check_rejects([&] { return fw::learning_curve(ridge(1), problem.X, problem.y, fw::KFold{}, {.sizes = {8, 17}}); },
                {"sizes(1) is 17", "16 training rows"});
}

TEST_CASE("Small subsets of sorted labels have both classes") {
  const MatrixXd x = VectorXd::LinSpaced(20, 0, 19);
  const VectorXd y = (x.array() >= 10).cast<double>();
  for (const bool shuffle : {false, true}) {
    // A fit to one class would throw.
    const fw::LearningCurve curve = fw::learning_curve(fw::LogisticRegression{}, x, y, fw::StratifiedKFold{},
                                                       {.sizes = {2, 4}, .shuffle = shuffle});
    CHECK(curve.training.mean(0) == 0);
    CHECK(curve.baseline == 0.5);
  }
}

}  // namespace learning_curve_test
