#include <foldwise/diagnostics/feature_selection.hpp>
#include <foldwise/foldwise.hpp>
#include <functional>
#include <sstream>

#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/refits.hpp"
#include "support/user_types.hpp"

namespace feature_selection_test {

using namespace support;
using Oracle = std::function<double(const Rows&)>;

Problem on_features(const Problem& data, const Rows& features) {
  return {data.X(row_range(0, data.X.rows()), features), data.y, data.weights};
}

/// A subset's score by the obvious loop.
template <class Estimator>
Oracle by_refits(const Estimator& estimator, const Problem& data, const Splits& splits, Loss loss = squared) {
  return [=](const Rows& features) {
    const VectorXd scores = refit_scores(estimator, on_features(data, features), splits, loss);
    VectorXd shares(scores.size());
    Index fold = 0;
    for (const fw::Split& split : splits) shares[fold++] = data.subset(split.test).weights_or_ones().mean();
    return scores.dot(shares) / shares.sum();
  };
}

/// Checks that each size's subset has the oracle's score, and that no other of that size has a better one.
void check_exhaustive(const fw::SubsetScores& found, Index d, const Oracle& oracle, double tolerance = 1e-9,
                      Index least = 0) {
  REQUIRE(std::ssize(found.subsets()) == d + 1 - least);
  for (Index mask = least; mask < Index{1} << d; ++mask) {
    Rows features = row_range(0, d);
    std::erase_if(features, [&](Index j) { return (mask >> j) % 2 == 0; });
    const fw::ScoredSubset best = found.best_of_size(std::ssize(features));
    const double score = oracle(features);
    CAPTURE(features, best.features, score, best.score);
    CHECK(score >= best.score * (1 - tolerance));
    CHECK(score >= found.best_score() * (1 - tolerance));
    if (features == best.features) CHECK(relative_error(best.score, score) <= tolerance);
  }
}

/// Checks that each step adds one feature, than which no other is better.
void check_forward(const fw::SubsetScores& found, Index d, const Oracle& oracle, double tolerance = 1e-9) {
  Rows before;
  for (const fw::ScoredSubset& step : found.subsets()) {
    CAPTURE(before, step.features);
    CHECK(relative_error(step.score, oracle(step.features)) <= tolerance);
    if (step.features.empty()) continue;
    REQUIRE(step.features.size() == before.size() + 1);
    CHECK(std::ranges::includes(step.features, before));
    for (Index j = 0; j < d; ++j) {
      Rows trial = before;
      trial.push_back(j);
      if (!std::ranges::binary_search(before, j)) CHECK(oracle(trial) >= step.score * (1 - tolerance));
    }
    before = step.features;
  }
}

/// Checks both searches, and returns how many refits they made.
template <class Estimator>
Index check_searches(const Estimator& estimator, const Problem& data, const Splits& splits, double tolerance = 1e-9) {
  const Oracle oracle = by_refits(estimator, data, splits);
  const auto all = fw::best_subset(estimator, data.X, data.y, ListedSplits{splits}, {.weights = data.weights});
  const auto path = fw::forward_selection(estimator, data.X, data.y, ListedSplits{splits},
                                          {.weights = data.weights, .max_features = data.X.cols()});
  check_exhaustive(all, data.X.cols(), oracle, tolerance);
  check_forward(path, data.X.cols(), oracle, tolerance);
  return all.refits() + path.refits();
}

ListedSplits folds_of(const Problem& data, Index folds = 3) { return {splits_of(fw::KFold{folds}, data.y.size())}; }

/// Only features 0 and 2 matter.
Problem two_matter(Index rows, Index columns, double noise) {
  Random random(4);
  const MatrixXd X = random.noise(rows, columns);
  return {X, 2 * X.col(0) - X.col(2) + noise * random.noise(rows, 1)};
}

TEST_CASE("Subset scores from moments are those of refits") {
  Problem data = make_problem({.rows = 40, .columns = 4, .weighted = GENERATE(false, true)});
  if (data.weighted()) {
    data.weights[3] = 0;
    data.X(3, 1) = 1e6;
  }
  const Splits splits = folds_of(data).splits;
  CHECK(check_searches(fw::OLS{}, data, splits) == 0);
  CHECK(check_searches(fw::Ridge{.alpha = 7, .fit_intercept = false}, data, splits) == 0);
  CHECK(check_searches(scaled_ridge(5), data, splits) == 0);
}

TEST_CASE("Subset searches take any splits") {
  const Problem data = make_problem({.rows = 24, .columns = 3});
  const Splits rolling{{row_range(0, 8), row_range(9, 11)}, {row_range(4, 14), row_range(15, 24)}};
  const Splits repeating{{{0, 0, 1, 2, 3, 5, 5, 8, 9}, {4, 4, 6, 7, 10, 11, 12}}};
  CHECK(check_searches(ridge(2), data, rolling) == 0);
  CHECK(check_searches(ridge(2), data, repeating) == 0);
  CHECK(check_searches(fw::OLS{}, data, splits_of(fw::LeaveOneOut{}, 24)) > 0);
}

TEST_CASE("Subset scores stay those of refits on hard data") {
  Problem data = make_problem({.rows = 36, .columns = 4});
  const Splits splits = folds_of(data).splits;
  const auto refits = [&](double tolerance = 1e-9) {
    check_searches(ridge(1e-14), data, splits, tolerance);
    return check_searches(fw::OLS{}, data, splits, tolerance);
  };
  SECTION("a duplicate and a constant") {
    data.X.col(1) = 2 * data.X.col(0);
    data.X.col(3).setConstant(0.1);
    CHECK(refits() == 0);
  }
  SECTION("Celsius beside Kelvin") {
    data.X.col(2) = data.X.col(0).array() + 273.15;
    refits();
  }
  SECTION("constant in one training set") {
    data.X.col(1).setZero();
    data.X(5, 1) = 1;
    CHECK(refits() == 0);
  }
  SECTION("collinear in one training set, where the minimum norm decides") {
    data.X.col(2) = 3 * data.X.col(0);
    data.X(5, 2) += 1;
    CHECK(refits() > 0);
  }
  SECTION("offsets and units") {
    data.X.col(0).array() += 1.7e9;
    data.X.col(1) *= 1e-30;
    data.X.col(2) *= 1e30;
    CHECK(check_searches(fw::OLS{}, data, splits) == 0);
    data.y.array() += 1.7e9;
    CHECK(refits(1e-6) == 0);  // the oracle's predictions are rounded to 2e-7
  }
  SECTION("one huge outlier") {
    data.X(7, 1) = 1e12;
    refits();
  }
  SECTION("powers of years") {
    for (Index j = 0; j < 4; ++j)
      data.X.col(j) = VectorXd::LinSpaced(36, 2000, 2035).array().pow(static_cast<double>(j + 1));
    refits(1e-6);  // the oracle's predictions cancel by 1e8
  }
  SECTION("a nearly perfect fit") {
    data = two_matter(36, 4, 1e-9);
    CHECK(refits(1e-5) == 0);  // residuals of 1e-9 have seven digits
  }
  SECTION("more features than rows") {
    data = make_problem({.rows = 6, .columns = 5});
    CHECK(check_searches(fw::OLS{}, data, folds_of(data).splits) > 0);
    CHECK(check_searches(ridge(0.5), data, folds_of(data).splits) == 0);
    CHECK(fw::forward_selection(fw::OLS{}, data.X, data.y, folds_of(data)).subsets().back().features.size() == 3);
  }
}

TEST_CASE("Subsets of floats score as the same values in double do") {
  const Problem data = make_problem({.rows = 30, .columns = 2});
  Eigen::MatrixXf X = data.X.cast<float>();
  X.col(1) = 1.8F * X.col(0).array() + 32.0F;
  const auto found = fw::best_subset(fw::OLS{}, X, data.y, folds_of(data));
  CHECK(relative_error(
            found.best_of_size(2).score,
            fw::best_subset(fw::OLS{}, MatrixXd(X.cast<double>()), data.y, folds_of(data)).best_of_size(2).score) <
        1e-9);
  STATIC_REQUIRE(std::same_as<decltype(found.best_model().predict(X)), Eigen::VectorXf>);
}

TEST_CASE("Subset searches take every metric, with its standard error") {
  const Problem data = make_problem({.rows = 30, .columns = 3, .weighted = true});
  const ListedSplits folds = folds_of(data);
  const auto check = [&](const auto& metric, fw::Method method, bool has_error) {
    auto found = fw::best_subset(ridge(3), data.X, data.y, folds, metric, {.weights = data.weights});
    CHECK(found.method() == method);
    for (const fw::ScoredSubset& subset : found.subsets()) {
      const MatrixXd X = on_features(data, subset.features).X;
      const auto plain = fw::cross_validate(ridge(3), X, data.y, folds, metric, {.weights = data.weights});
      CHECK(relative_error(subset.score, plain.mean()) < 1e-9);
      CHECK((has_error ? relative_error(subset.standard_error, plain.standard_error()) < 1e-9
                       : std::isnan(subset.standard_error)));
    }
    CHECK(found.best_features().size() > 1);
    return found;
  };
  check(fw::r2_score, fw::Method::moments, true);
  CHECK(check(fw::pooled(fw::r2_score), fw::Method::moments, false).metric_name() == "pooled r2_score");
  check_exhaustive(check(fw::mean_absolute_error, fw::Method::refits, true), 3,
                   by_refits(ridge(3), data, folds.splits, [](double residual) { return std::abs(residual); }));
}

TEST_CASE("Subsets of many features are found across batches, whatever the threads", "[threads]") {
  Problem data = two_matter(60, 13, 0.1);
  data.y += 3 * data.X.col(12);
  const ListedSplits folds = folds_of(data, 2);
  const auto found = fw::best_subset(fw::OLS{}, data.X, data.y, folds);
  CHECK(found.best_of_size(3).features == Rows{0, 2, 12});
  const Oracle oracle = by_refits(fw::OLS{}, data, folds.splits);
  for (const fw::ScoredSubset& step : fw::forward_selection(fw::OLS{}, data.X, data.y, folds).subsets()) {
    const fw::ScoredSubset best = found.best_of_size(std::ssize(step.features));
    CHECK(relative_error(best.score, oracle(best.features)) < 1e-9);
    CHECK(best.score <= step.score * (1 + 1e-9));
  }
  const fw::ThreadLimit limit{1};
  const auto alone = fw::best_subset(fw::OLS{}, data.X, data.y, folds);
  CHECK(alone.best_score() == found.best_score());
  CHECK(alone.best_features() == found.best_features());
}

TEST_CASE("Ties and the one-standard-error rule prefer fewer features") {
  const Problem exact = two_matter(40, 5, 0);
  const ListedSplits folds = folds_of(exact);
  CHECK(fw::best_subset(fw::OLS{}, exact.X, exact.y, folds).best_features() == Rows{0, 2});
  CHECK(fw::forward_selection(fw::OLS{}, exact.X, exact.y, folds).best_features() == Rows{0, 2});
  CHECK(fw::best_subset(ridge(0), exact.X, exact.y, folds, fw::r2_score).best_features() == Rows{0, 2});
  CHECK(fw::best_subset(fw::OLS{}, exact.X, VectorXd(VectorXd::Constant(40, 3)), folds).best_features().empty());

  Problem data = two_matter(40, 4, 0.5);
  data.X.col(3) = -3 * data.X.col(0);
  data.y += 0.2 * data.X.col(1);
  const auto best = fw::best_subset(fw::OLS{}, data.X, data.y, folds);
  CHECK(best.best_features() == Rows{0, 1, 2});
  REQUIRE(best.best_of_size(2).score < best.best_score() + best.best_of_size(3).standard_error);
  const fw::SubsetOptions cautious{.selection = fw::Selection::one_standard_error};
  CHECK(fw::best_subset(fw::OLS{}, data.X, data.y, folds, cautious).best_features() == Rows{0, 2});
  CHECK(fw::best_subset(ridge(0), data.X, data.y, folds, fw::r2_score, cautious).best_features() == Rows{0, 2});
}

/// A user's estimator, which cannot fit no columns and does not converge on more than `widest`.
struct Narrow {
  Index widest = 100;
  [[nodiscard]] fw::LinearModel fit(const MatrixXd& X, const VectorXd& y) const {
    if (X.cols() == 0) throw std::logic_error("no columns");
    if (X.cols() > widest) throw fw::ConvergenceError("too wide");
    return ridge(4).fit(X, y);
  }
};

TEST_CASE("Any other estimator has its subsets refitted") {
  const Problem data = make_problem({.rows = 30, .columns = 3});
  const ListedSplits folds = folds_of(data);
  const Oracle oracle = by_refits(Narrow{}, data, folds.splits);
  check_exhaustive(fw::best_subset(Narrow{}, data.X, data.y, folds), 3, oracle, 1e-12, 1);
  check_forward(fw::forward_selection(Narrow{}, data.X, data.y, folds), 3, oracle);
  CHECK(fw::best_subset(Narrow{2}, data.X, data.y, folds).subsets().size() == 2);
  CHECK(fw::forward_selection(Narrow{1}, data.X, data.y, folds).subsets().size() == 1);
  check_mentions(
      thrown_message<fw::ConvergenceError>([&] { return fw::best_subset(Narrow{0}, data.X, data.y, folds); }),
      {"best_subset", "every subset failed", "too wide"});

  const VectorXd factors = vector_of({5, 0, 1});
  check_exhaustive(
      fw::best_subset(fw::Lasso{.alpha = 0.3, .penalty_factors = factors}, data.X, data.y, folds), 3,
      [&](const Rows& features) {
        return by_refits(fw::Lasso{.alpha = 0.3, .penalty_factors = factors(features)}, data, folds.splits)(features);
      },
      iterative_tolerance);
}

TEST_CASE("A classifier's features are selected, and its model keeps its probabilities") {
  const Problem data = two_matter(60, 3, 0.1);
  const VectorXd labels = (data.y.array() > 0).cast<double>() * 4 + 3;
  const auto found = fw::forward_selection(fw::LogisticRegression{}, data.X, labels, folds_of(data));
  CHECK(found.metric_name() == "log_loss");
  REQUIRE(found.best_features() == Rows{0, 2});
  const MatrixXd X = on_features(data, {0, 2}).X;
  const auto plain = fw::LogisticRegression{}.fit(X, labels);
  CHECK(found.best_model().predict(data.X) == plain.predict(X));
  CHECK(identical(found.best_model().predict_proba(data.X), plain.predict_proba(X)));
  CHECK(found.best_model().classes() == plain.classes());
}

TEST_CASE("Sparse features give the subsets that dense ones do") {
  Problem data = make_problem({.rows = 30, .columns = 3});
  data.X = (data.X.array().abs() > 1).select(data.X, 0);
  const Eigen::SparseMatrix<double> X = data.X.sparseView();
  for (const ListedSplits& folds : {folds_of(data), folds_of(data, 30)}) {
    const auto found = fw::best_subset(fw::OLS{}, X, data.y, folds);
    check_exhaustive(found, 3, by_refits(fw::OLS{}, data, folds.splits));
    CHECK(relative_error(found.best_model().predict(X), found.best_model().predict(data.X)) < 1e-12);
  }
}

TEST_CASE("The winning subset is refitted, predicts from all of X, and can be rebuilt") {
  Problem data = two_matter(40, 4, 0.3);
  data.weights = VectorXd::LinSpaced(40, 1, 3);
  const auto found = fw::best_subset(ridge(2), data.X, data.y, folds_of(data),
                                     {.weights = data.weights, .min_features = 1, .max_features = 2});
  REQUIRE(found.best_features() == Rows{0, 2});
  CHECK(found.subsets().size() == 2);
  const Problem chosen = on_features(data, {0, 2});
  const auto& model = found.best_model();
  CHECK(identical(model.predict(data.X), fit(ridge(2), chosen).predict(chosen.X)));
  CHECK(identical(fw::SubsetModel(model.model(), model.features(), model.inputs()).predict(data.X),
                  model.predict(data.X)));
  check_rejects([&] { return model.predict(chosen.X); }, {"SubsetModel::predict", "2 columns", "4"});
  check_rejects([&] { return fw::SubsetModel(model.model(), {2, 2}, 4); }, {"features(1) is 2", "ascend"});
  check_rejects([&] { return fw::SubsetModel(model.model(), {0, 4}, 4); }, {"features(1) is 4"});
  check_rejects([&] { return fw::SubsetModel(model.model(), {0}, 4); }, {"2 features, not 1"});
  check_rejects([&] { return found.best_of_size(3); }, {"size 3"});
}

TEST_CASE("Missing values reach an imputer, whichever features are chosen") {
  Problem data = two_matter(30, 3, 0.5);
  data.X(4, 0) = data.X(9, 1) = not_a_number;
  const fw::Pipeline imputed{fw::MeanImputer{}, ridge(1)};
  const auto found = fw::best_subset(imputed, data.X, data.y, folds_of(data));
  check_exhaustive(found, 3, by_refits(imputed, data, folds_of(data).splits), 1e-9, 1);
  CHECK(found.best_model().predict(data.X).allFinite());
}

TEST_CASE("Subset searches report progress, and can be cancelled") {
  const Problem data = two_matter(30, 4, 1);
  std::vector<fw::Progress> seen;
  fw::SubsetOptions options{.max_features = 2, .progress = [&](const fw::Progress& progress) {
                              seen.push_back(progress);
                              return true;
                            }};
  static_cast<void>(fw::best_subset(fw::OLS{}, data.X, data.y, folds_of(data), options));
  CHECK((seen.front().done == 0 && seen.back().done == (1 + 4 + 6) * Index{3}));
  static_cast<void>(fw::forward_selection(fw::OLS{}, data.X, data.y, folds_of(data), options));
  CHECK(seen.back().done == (4 + 3) * Index{3});
  options.progress = [](const fw::Progress& progress) { return progress.done == 0; };
  CHECK_THROWS_AS(fw::best_subset(Narrow{}, data.X, data.y, folds_of(data), options), fw::Cancelled);
}

TEST_CASE("Subsets print as a table") {
  // Leave-one-out on the four points: the mean has 8.75 / 4 x (4 / 3)^2.
  const Problem data = four_points();
  std::ostringstream stream;
  stream << fw::best_subset(fw::OLS{}, data.X, data.y, folds_of(data, 4), {.names = {"speed"}});
  check_mentions(stream.str(),
                 {"features  size  mean_squared_error  standard error\n", "(none)       0             3.88889",
                  "speed        1             2.21655", "<- best\n"});
  const Problem wide = two_matter(40, 10, 1);
  stream << fw::forward_selection(fw::OLS{}, wide.X, wide.y, folds_of(wide));
  check_mentions(stream.str(), {"\nx0 x2 ", "\n+ x"});
}

TEST_CASE("Subset searches reject bad input") {
  Problem data = two_matter(30, 3, 1);
  ListedSplits folds = folds_of(data);
  const auto rejects = [&](const fw::SubsetOptions& options, std::initializer_list<std::string> fragments) {
    check_rejects([&] { return fw::best_subset(ridge(1), data.X, data.y, folds, options); }, fragments);
  };
  rejects({.min_features = 4}, {"best_subset", "min_features is 4"});
  rejects({.min_features = 2, .max_features = 1}, {"max_features is 1"});
  rejects({.names = {"a"}}, {"1 names for 3 columns"});
  rejects({.weights = {1, 2}}, {"weights has 2"});
  check_rejects([&] { return fw::forward_selection(ridge(-1), data.X, data.y, folds); },
                {"forward_selection", "alpha"});
  check_rejects([&] { return fw::best_subset(ridge(1), data.X, data.y, folds_of(data, 30), fw::r2_score); },
                {"pooled"});
  folds.splits.resize(1);
  rejects({.selection = fw::Selection::one_standard_error}, {"two folds"});
  data.X(17, 2) = not_a_number;
  rejects({}, {"X(17, 2) is nan"});
  data = two_matter(30, 26, 1);
  rejects({}, {"26 columns", "limit is 25", "forward_selection"});
  data = two_matter(30, 21, 1);
  check_rejects([&] { return fw::best_subset(Narrow{}, data.X, data.y, folds); }, {"limit is 20"});
}

}  // namespace feature_selection_test
