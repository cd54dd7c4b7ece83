#include <foldwise/diagnostics/conformal.hpp>
#include <foldwise/foldwise.hpp>

#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/refits.hpp"
#include "support/user_types.hpp"

namespace conformal_test {

using namespace support;

bool same(const fw::PredictionIntervals& a, const fw::PredictionIntervals& b) {
  return identical(a.prediction, b.prediction) && identical(a.lower, b.lower) && identical(a.upper, b.upper);
}

TEST_CASE("Split conformal intervals take the exact rank") {
  // With the residuals 1 to 99, the radius is the rank, and a coverage of p% has the rank p.
  const fw::SplitConformalModel model(ConstantModel{10}, VectorXd::LinSpaced(99, 99, 1), 1);
  const MatrixXd x = column_of({0});
  for (int percent = 1; percent < 100; ++percent) {
    const auto [prediction, lower, upper] = model.predict_interval(x, percent / 100.0);
    CHECK((prediction[0] == 10 && lower[0] == 10 - percent && upper[0] == 10 + percent));
  }
  CHECK(model.predict_interval(x, 0.9000001).upper[0] == 101);
  CHECK(model.predict_interval(x, model.max_coverage()).upper[0] == 109);
  check_rejects([&] { return model.predict_interval(x, 0.995); }, {"0.995", "at least 199", "there are 99", "0.99"});
  check_rejects([&] { return model.predict_interval(x, 0.9999); }, {"at least 9999 "});
  for (const double coverage : {0.0, 1.0, 90.0, not_a_number})
    check_rejects([&] { return model.predict_interval(x, coverage); }, {"predict_interval", "between 0 and 1"});
}

TEST_CASE("Split conformal fits on the training rows and calibrates on the others") {
  Problem data = make_problem({.rows = 40, .weighted = true});
  data.weights[39] = 0;
  const auto model = fit(fw::SplitConformal{ridge(2), fw::Holdout{.shuffle = false}}, data);
  const fw::LinearModel plain = fit(ridge(2), data.subset(row_range(0, 30)));
  VectorXd residuals = (data.y - plain.predict(data.X)).segment(30, 9).cwiseAbs();
  std::sort(residuals.begin(), residuals.end());
  CHECK(relative_error(model.residuals(), residuals) < 1e-12);
  CHECK(relative_error(model.predict(data.X), plain.predict(data.X)) < 1e-12);
  const fw::SplitConformalModel rebuilt(model.model(), model.residuals(), model.inputs());
  CHECK(same(rebuilt.predict_interval(data.X, 0.8), model.predict_interval(data.X, 0.8)));
}

TEST_CASE("CV+ intervals are those of the definition") {
  const Index folds = GENERATE(4, 99);
  const Problem data = make_problem({.rows = 99, .columns = 3, .weighted = GENERATE(false, true)});
  const MatrixXd fresh = 3 * Random(2).noise(4, 3);
  const auto model = fit(fw::CVPlus{scaled_ridge(3), fw::KFold{folds}}, data);
  CHECK(relative_error(model.predict(fresh), fit(scaled_ridge(3), data).predict(fresh)) < 1e-12);

  MatrixXd lows(99, 4);
  MatrixXd highs(99, 4);
  for (const fw::Split& split : splits_of(fw::KFold{folds}, 99)) {
    const auto without = fit(scaled_ridge(3), data.subset(split.train));
    const VectorXd residuals = (data.y - without.predict(data.X)).cwiseAbs();
    const VectorXd centres = without.predict(fresh);
    for (const Index row : split.test) {
      lows.row(row) = centres.array() - residuals[row];
      highs.row(row) = centres.array() + residuals[row];
    }
  }
  for (MatrixXd* values : {&lows, &highs}) {
    for (Index j = 0; j < 4; ++j) std::sort(&(*values)(0, j), &(*values)(0, j) + 99);
  }
  for (const int percent : {50, 57, 90, 99}) {
    const fw::PredictionIntervals found = model.predict_interval(fresh, percent / 100.0);
    CHECK(relative_error(found.lower, lows.row(100 - percent - 1).transpose()) < 1e-10);
    CHECK(relative_error(found.upper, highs.row(percent - 1).transpose()) < 1e-10);
  }
  const fw::CVPlusModel rebuilt(model.model(), model.fold_models(), model.residuals(), model.inputs());
  CHECK(same(rebuilt.predict_interval(fresh), model.predict_interval(fresh)));
  check_rejects([&] { return model.predict_interval(fresh, 0.999); }, {"CVPlusModel", "at least 999 "});
}

TEST_CASE("CV+ selects every rank among lists that are uneven, empty or tied") {
  Random random(3);
  const std::vector<ConstantModel> models{{0}, {2}, {-40}, {1}, {0.5}};
  std::vector<VectorXd> residuals;
  std::vector<double> sums;
  for (const Index size : {150, 90, 30, 0, 1}) {
    const double centre = models[residuals.size()].value;
    for (double& residual : residuals.emplace_back(size)) {
      residual = static_cast<double>(random.below(25));
      sums.push_back(centre + residual);
    }
  }
  std::sort(sums.begin(), sums.end());
  const fw::CVPlusModel model(ConstantModel{}, models, residuals, 1);
  double rank = 0;
  for (const double sum : sums) CHECK(model.predict_interval(column_of({0}), ++rank / 272).upper[0] == sum);
}

/// How often a fresh row is covered at 80%, over many data sets with skewed noise that grows with x.
template <class Estimator>
double coverage_of(const Estimator& estimator, Index rows, Index trials) {
  constexpr Index fresh = 25;
  Random random(5);
  double covered = 0;
  for (Index trial = 0; trial < trials; ++trial) {
    const MatrixXd X = random.noise(rows + fresh, 1);
    const VectorXd y = X.array() + X.array().abs() * random.noise(rows + fresh, 1).array().exp();
    const auto [prediction, lower, upper] = estimator.fit(MatrixXd(X.topRows(rows)), VectorXd(y.head(rows)))
                                                .predict_interval(MatrixXd(X.bottomRows(fresh)), 0.8);
    for (Index i = 0; i < fresh; ++i) covered += lower[i] <= y[rows + i] && y[rows + i] <= upper[i] ? 1 : 0;
  }
  return covered / static_cast<double>(trials * fresh);
}

TEST_CASE("Conformal intervals cover as often as they promise") {
  // On 10 calibration rows the coverage is exactly ceil(0.8 x 11) / 11; a rank off by one moves it by 0.09. One trial
  // has a deviation of 0.135, so the bound is four standard errors.
  CHECK(std::abs(coverage_of(fw::SplitConformal{ridge(1)}, 40, 400) - 9.0 / 11) < 0.027);
  CHECK(std::abs(coverage_of(fw::SplitConformal{ShrunkenMean{0.2}}, 40, 400) - 9.0 / 11) < 0.027);
  CHECK(std::abs(coverage_of(fw::CVPlus{ridge(1)}, 39, 200) - 0.8) < 0.03);
}

/// Holds its own copy of the targets, so it fits only if it has followed its rows.
struct RowAware {
  VectorXd targets;
  [[nodiscard]] RowAware for_rows(const Rows& rows) const { return {targets(rows)}; }
  [[nodiscard]] ConstantModel fit(const MatrixXd& /*X*/, const VectorXd& y) const {
    if (!identical(y, targets)) throw std::logic_error("the estimator has the wrong rows");
    return {y.mean()};
  }
  [[nodiscard]] fw::Partition split(const VectorXd& y) const {
    if (!identical(y, targets)) throw std::logic_error("the splitter has the wrong rows");
    return fw::KFold{}.split(y);
  }
};

TEST_CASE("Conformal wrappers are estimators, and forward for_rows") {
  const Problem data = make_problem({.rows = 30});
  const RowAware aware{data.y};
  CHECK(relative_error(fw::cross_validate(fw::CVPlus{aware, aware}, data.X, data.y, fw::KFold{}).scores(),
                       refit_scores(ShrunkenMean{}, data, splits_of(fw::KFold{}, 30))) < 1e-12);
  const Problem part = data.subset(row_range(10, 30));
  CHECK(fw::SplitConformal{aware}.for_rows(row_range(10, 30)).fit(part.X, part.y).calibration_rows() == 5);
  STATIC_REQUIRE(fw::CVPlus<fw::Ridge>::thread_safe);
  STATIC_REQUIRE(!fw::CVPlus<fw::Ridge, ListedSplits>::thread_safe);
  STATIC_REQUIRE(!fw::Estimator<fw::SplitConformal<ShrunkenMean>, Eigen::SparseMatrix<double>>);
  CHECK(fw::CVPlus{ridge(2)}.simpler_than(fw::CVPlus{ridge(1)}));
}

TEST_CASE("CV+ gives the same intervals for sparse rows and for any threads", "[threads]") {
  const Problem data = make_problem({.rows = 400, .columns = 2});
  const Eigen::SparseMatrix<double> sparse = data.X.sparseView();
  const auto model = fw::CVPlus{ridge(1)}.fit(data.X, data.y);
  const fw::PredictionIntervals found = model.predict_interval(data.X);
  CHECK(relative_error(fw::CVPlus{ridge(1)}.fit(sparse, data.y).predict_interval(sparse).upper, found.upper) < 1e-10);
  CHECK(model.predict_interval(MatrixXd(0, 2)).upper.size() == 0);
  const fw::ThreadLimit limit{1};
  CHECK(same(model.predict_interval(data.X), found));
}

TEST_CASE("Conformal wrappers pass missing values to an imputer, and refuse a classifier") {
  Problem data = make_problem({.rows = 20, .columns = 2});
  data.X(3, 1) = not_a_number;
  const fw::CVPlus<fw::AnyEstimator> imputed{fw::Pipeline{fw::MeanImputer{}, ridge(1)}};
  CHECK(imputed.fit(data.X, data.y).predict_interval(data.X).upper.allFinite());
  check_rejects([&] { return fw::CVPlus<fw::AnyEstimator>{fw::LogisticRegression{}}.fit(data.X, data.y); },
                {"regressor"});
}

TEST_CASE("Conformal prediction rejects bad input") {
  Problem data = make_problem({.rows = 20, .columns = 2});
  const ListedSplits overlapping{{{{0, 1, 2}, {2, 3}}}};
  const ListedSplits two{splits_of(fw::KFold{2}, 20)};
  const ShrunkenMean mean;
  check_rejects([&] { return fit(fw::SplitConformal{mean, overlapping}, data); }, {"SplitConformal::fit", "row 2"});
  check_rejects([&] { return fit(fw::SplitConformal{mean, two}, data); }, {"2 splits", "CVPlus"});
  check_rejects([&] { return fit(fw::CVPlus{mean, overlapping}, data); }, {"CVPlus::fit", "exactly once"});
  check_rejects([&] { return fit(fw::CVPlus{ShrunkenMean{infinity}, two}, data); }, {"not finite"});
  check_rejects([&] { return fw::CVPlus{mean, two}.fit(data.X, data.y, VectorXd::Ones(20)); }, {"weights were given"});
  check_rejects([&] { return fw::CVPlus{mean, two}.fit(data.X, data.y, VectorXd()); }, {"weights has 0"});

  const auto model = fit(fw::CVPlus{mean, two}, data);
  check_rejects([&] { return model.predict(MatrixXd(MatrixXd::Zero(1, 3))); }, {"CVPlusModel::predict", "3 columns"});
  data.X(4, 1) = infinity;
  check_rejects([&] { return model.predict_interval(data.X); }, {"X(4, 1) is inf"});

  const ConstantModel zero;
  check_rejects([&] { return fw::SplitConformalModel(zero, VectorXd(), 1); }, {"residuals is empty"});
  check_rejects([&] { return fw::SplitConformalModel(zero, vector_of({1, -2}), 1); }, {"residuals(1) is -2"});
  check_rejects([&] { return fw::SplitConformalModel(zero, vector_of({1}), -1); }, {"inputs is -1"});
  check_rejects([&] { return fw::SplitConformalModel(fw::LinearModel(), vector_of({1}), 2); }, {"inputs is 2"});
  check_rejects([&] { return fw::CVPlusModel(zero, {zero, zero}, {vector_of({1})}, 1); }, {"1 lists", "2 models"});
  check_rejects([&] { return fw::CVPlusModel(zero, {zero}, {vector_of({not_a_number})}, 1); }, {"residuals[0](0)"});
}

}  // namespace conformal_test
