#include <Eigen/SparseCore>
#include <algorithm>
#include <cmath>
#include <foldwise/ensemble/bagging.hpp>
#include <foldwise/foldwise.hpp>
#include <vector>

#include "support/classification.hpp"
#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"
#include "support/user_types.hpp"

namespace bagging_test {

using namespace support;
using RidgeBags = fw::Bagging<fw::Ridge>;

/// Holds a number for each row, and remembers what it was fitted on. It predicts the label of its first row.
struct Witness {
  VectorXd numbers;

  struct Model {
    VectorXd numbers;
    Problem seen;
    [[nodiscard]] Eigen::VectorXi predict(const MatrixXd& X) const {
      return Eigen::VectorXi::Constant(X.rows(), static_cast<int>(seen.y(0)));
    }
  };

  [[nodiscard]] Model fit(const MatrixXd& X, const VectorXd& y, const VectorXd& weights = {}) const {
    return {numbers, {X, y, weights}};
  }
  [[nodiscard]] Witness for_rows(const Rows& rows) const { return {numbers(rows)}; }
};

static_assert(RidgeBags::thread_safe && !fw::Bagging<Witness>::thread_safe);

/// X holds the rows' numbers.
Problem numbered(Index rows) {
  Problem problem{VectorXd::LinSpaced(rows, 0, static_cast<double>(rows - 1)), VectorXd(rows)};
  for (Index i = 0; i < rows; ++i) problem.y(i) = static_cast<double>(10 * (1 + i % 3));
  return problem;
}

TEST_CASE("Each member gets a bootstrap sample, with its rows' targets, weights and own data") {
  Problem problem = numbered(200);
  problem.weights = problem.X / 7;
  const fw::Bagging bagging{.estimator = Witness{problem.X}, .bags = 30};
  double distinct = 0;
  for (const auto& member : fit(bagging, problem).members()) {
    const Problem& seen = member.model.seen;
    REQUIRE(seen.X.rows() == 199);
    CHECK(seen.X.minCoeff() > 0);
    CHECK(identical(member.model.numbers, seen.X));
    CHECK(identical(seen.weights, seen.X / 7));
    CHECK(seen.y(50) == problem.y(static_cast<Index>(seen.X(50))));
    for (Index i = 0; i < 199; ++i) distinct += i == 0 || seen.X(i) != seen.X(i - 1) ? 1 : 0;
  }
  CHECK(std::abs(distinct / (30 * 199) - (1 - std::exp(-1.0))) < 0.02);
  CHECK(identical(bagging.for_rows({4, 2}).estimator.numbers, vector_of({4, 2})));
}

TEST_CASE("Members without probabilities vote, and a row's out-of-bag vote is of those that did not see it") {
  const Problem problem = numbered(12);
  const auto model = fit(fw::Bagging{.estimator = Witness{problem.X}, .bags = 9, .sample_fraction = 0.5}, problem);
  MatrixXd all = MatrixXd::Zero(12, 3);
  MatrixXd unseen = all;
  for (const auto& member : model.members()) {
    CHECK(member.model.numbers.size() == 6);
    const Index vote = static_cast<Index>(member.model.seen.y(0)) / 10 - 1;
    for (Index i = 0; i < 12; ++i) {
      all(i, vote) += 1;
      unseen(i, vote) += (member.model.numbers.array() == problem.X(i)).any() ? 0 : 1;
    }
  }
  const auto winner = [](const MatrixXd& votes, Index row) {
    Index best = 0;
    votes.row(row).maxCoeff(&best);
    return static_cast<double>(10 * (best + 1));
  };
  CHECK(identical(model.predict_proba(problem.X), all / 9));
  CHECK(model.predict(problem.X)(0) == winner(all, 0));
  REQUIRE(model.out_of_bag().rows == row_range(0, 12));
  double wrong = 0;
  for (Index i = 0; i < 12; ++i) wrong += winner(unseen, i) == problem.y(i) ? 0 : 1;
  CHECK(relative_error(model.out_of_bag_error(), wrong / 12) < 1e-14);
}

TEST_CASE("The out-of-bag error counts only the rows that were out of bag") {
  const Problem flat{numbered(10).X, VectorXd::Constant(10, 100)};
  const auto model = fit(RidgeBags{.bags = 1}, flat);
  CHECK(model.out_of_bag_error() == 0);
  CHECK(model.out_of_bag().rows.size() < 10);
  check_rejects([&] { return fit(RidgeBags{.out_of_bag = false}, flat).out_of_bag_error(); }, {"no row"});
  check_rejects([&] { return fit(RidgeBags{}, flat.subset({0})).out_of_bag_error(); }, {"no row"});

  Problem problem = make_problem({.rows = 30, .weighted = true});
  problem.weights /= 3;
  const auto single = fit(RidgeBags{.bags = 1}, problem);
  const Problem rest = problem.subset(single.out_of_bag().rows);
  CHECK(relative_error(single.out_of_bag_error(),
                       fw::mean_squared_error(rest.y, single.predict(rest.X), rest.weights)) < 1e-13);
}

TEST_CASE("Regressors are averaged, each on its own features, for sparse X and several targets too") {
  const Problem problem = make_problem();
  const RidgeBags bagging{.bags = 8, .feature_fraction = 0.6};
  const auto model = fit(bagging, problem);
  VectorXd mean = VectorXd::Zero(60);
  VectorXd uses = VectorXd::Zero(5);
  for (const auto& member : model.members()) {
    CHECK(member.features.size() == 3);
    for (const Index j : member.features) uses(j) += 1;
    mean += member.model.predict(MatrixXd(problem.X(row_range(0, 60), member.features))) / 8;
  }
  CHECK(uses.minCoeff() > 0);
  CHECK(relative_error(model.predict(problem.X), mean) < 1e-14);
  const Eigen::SparseMatrix<double> sparse = problem.X.sparseView();
  CHECK(relative_error(bagging.fit(sparse, problem.y).predict(sparse), mean) < 1e-12);
  const auto both = bagging.fit(problem.X, MatrixXd(problem.y * MatrixXd{{1, 3}}));
  CHECK(relative_error(both.predict(problem.X), mean * MatrixXd{{1, 3}}) < 1e-12);
  CHECK(relative_error(both.out_of_bag_error(), 5 * model.out_of_bag_error()) < 1e-12);
}

TEST_CASE("Bagging ignores offsets and rows without weight, and has no rule for whole weights") {
  Problem problem = make_problem({.weighted = true});
  problem.weights(5) = 0;
  problem.y(5) = 1e12;
  problem.X = (1024 * problem.X).array().round();
  const RidgeBags bagging{.bags = 5};
  Rows weighted = row_range(0, 60);
  std::erase(weighted, 5);
  const VectorXd expected = fit(bagging, problem.subset(weighted)).predict(problem.X);
  problem.X.array() += 1.7e9;
  CHECK(relative_error(fit(bagging, problem).predict(problem.X), expected) < 1e-12);
  const double error = fit(bagging, problem).out_of_bag_error();
  problem.weights *= 1 + 1e-7;
  CHECK(relative_error(fit(bagging, problem).out_of_bag_error(), error) < 1e-6);
}

TEST_CASE("Penalty factors follow the features that a member draws") {
  const Problem problem = make_problem({.columns = 4});
  const fw::Lasso estimator{.alpha = 0.01, .penalty_factors = {1, infinity, 1, 1}};
  const auto model = fit(fw::Bagging{.estimator = estimator, .bags = 6, .feature_fraction = 0.5}, problem);
  for (const auto& member : model.members()) {
    for (std::size_t k = 0; k < 2; ++k)
      CHECK((member.model.coefficients()(static_cast<Index>(k)) == 0) == (member.features[k] == 1));
  }
}

TEST_CASE("A sample that lacks a class gives it no probability, and none has only one") {
  const Problem rare{column_of({0, 1, 2, 3, 4, 5, 6}), vector_of({3, 3, 3, 3, 3, 7, 20})};
  const auto model = fit(fw::Bagging{.estimator = logistic(1), .bags = 20}, rare);
  CHECK(identical(as_doubles(model.classes()), vector_of({3, 7, 20})));
  MatrixXd mean = MatrixXd::Zero(7, 3);
  int lacking = 0;
  for (const auto& member : model.members()) {
    const MatrixXd own = member.model.predict_proba(rare.X);
    lacking += own.cols() == 2 ? 1 : 0;
    for (Index k = 0; k < own.cols(); ++k) mean.col(std::min(2, member.model.classes()(k) / 7)) += own.col(k) / 20;
  }
  CHECK(lacking > 0);
  CHECK(relative_error(model.predict_proba(rare.X), mean) < 1e-14);
  CHECK(model.predict(rare.X)(0) == 3);
  check_rejects([&] { return fit(fw::Bagging{.estimator = logistic(1), .sample_fraction = 0.1}, rare); },
                {"only one class"});
}

TEST_CASE("Bagging works round pipelines, in them and in searches") {
  CHECK(fw::check_estimator(fw::Bagging{ShrunkenMean{}, 3}));
  CHECK(fw::check_estimator(fw::Pipeline{fw::StandardScaler{}, fw::Bagging{scaled_logistic(1), 3}}));
  const Problem problem = make_problem();
  const std::vector<RidgeBags> candidates{{.bags = 5, .feature_fraction = 0.2}, {.bags = 5}};
  CHECK(fw::grid_search(candidates, problem.X, problem.y, fw::KFold{}).best_index() == 1);
  CHECK(candidates[0].simpler_than(candidates[1]));
  CHECK(RidgeBags{ridge(2)}.simpler_than(candidates[0]));
}

TEST_CASE("Bagging gives the same bits for any number of threads, and others for another seed", "[threads]") {
  const Problem problem = make_problem({.rows = 400});
  const auto parallel = fit(RidgeBags{.bags = 20}, problem);
  const fw::ThreadLimit limit{1};
  CHECK(identical(parallel.out_of_bag().predictions, fit(RidgeBags{.bags = 20}, problem).out_of_bag().predictions));
  CHECK(parallel.out_of_bag_error() != fit(RidgeBags{.bags = 20, .seed = 1}, problem).out_of_bag_error());
}

TEST_CASE("An ensemble is rebuilt from its accessors, and bad arguments are refused") {
  using Model = fw::ModelOf<RidgeBags>;
  const Problem problem = make_problem();
  const Model model = fit(RidgeBags{.bags = 3, .feature_fraction = 0.5}, problem);
  const Model rebuilt(model.members(), model.inputs(), model.classes(), model.targets(), model.out_of_bag());
  CHECK(identical(rebuilt.predict(problem.X), model.predict(problem.X)));
  CHECK(rebuilt.out_of_bag_error() == model.out_of_bag_error());
  check_rejects([&] { return Model({}, 5); }, {"members is empty"});
  check_rejects([&] { return Model(model.members(), 2); }, {"features", "below 2"});
  check_rejects([&] { return Model(model.members(), 5, Eigen::VectorXi::Ones(1)); }, {"regressors"});
  check_rejects([&] { return Model(model.members(), 5, {}, 1, {.rows = {1}}); }, {"out_of_bag.predictions"});
  check_rejects([&] { return fit(RidgeBags{.bags = 0}, problem); }, {"Bagging::fit", "bags is 0"});
  check_rejects([&] { return fit(RidgeBags{.sample_fraction = 0}, problem); }, {"sample_fraction is 0"});
  check_rejects([&] { return fit(RidgeBags{.feature_fraction = 2}, problem); }, {"feature_fraction is 2"});
  check_rejects([&] { return model.predict(four_points().X); }, {"Bagging::predict", "1 columns"});
  Problem bad = problem;
  bad.X(17, 3) = not_a_number;
  check_rejects([&] { return fit(RidgeBags{}, bad); }, {"Bagging::fit", "X(17, 3) is nan"});
  check_rejects([&] { return model.predict(bad.X); }, {"Bagging::predict", "X(17, 3) is nan"});
}

}  // namespace bagging_test
