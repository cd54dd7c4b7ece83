#include <foldwise/foldwise.hpp>
#include <sstream>

#include "support/errors.hpp"
#include "support/refits.hpp"
#include "support/tables.hpp"
#include "support/test.hpp"

namespace additive_model_test {

using namespace support;

/// Column 0 acts as a sine, 1 as a line, 2 not at all, 3 is a switch and 4 a category.
Problem make_additive(Index rows) {
  Random random(3);
  Problem problem{random.noise(rows, 5), 0.3 * random.noise(rows, 1)};
  for (Index i = 0; i < rows; ++i) {
    auto x = problem.X.row(i);
    x[3] = static_cast<double>(random.below(2));
    x[4] = static_cast<double>(random.below(3));
    problem.y[i] += 5 + std::sin(3 * x[0]) + 2 * x[1] + x[3] + (x[4] == 1 ? 1 : 0);
  }
  return problem;
}

TEST_CASE("An additive model finds each column's shape", "[threads]") {
  const Problem problem = make_additive(4000);
  const fw::AdditiveModel additive{.categories = {4}};
  const auto model = additive.fit(problem.X, problem.y);
  const auto& terms = model.terms();
  CHECK(terms[0].degrees_of_freedom > 8);
  CHECK(terms[1].degrees_of_freedom < 3);
  CHECK(terms[2].degrees_of_freedom < 3);
  CHECK(terms[3].shape == fw::AdditiveTerm::Shape::line);

  const VectorXd x = VectorXd::LinSpaced(9, -1.5, 1.5);
  CHECK(relative_error(model.curve(0, x), (3 * x.array()).sin().matrix()) < 0.06);
  CHECK(relative_error(model.curve(4, {0, 1, 2}), vector_of({-1, 2, -1}) / 3) < 0.05);

  VectorXd sum = VectorXd::Constant(4000, model.intercept());
  for (Index j = 0; j < 5; ++j) sum += model.curve(j, problem.X.col(j));
  CHECK(relative_error(sum, model.predict(problem.X)) < 1e-12);
  CHECK(relative_error(model.intercept(), problem.y.mean()) < 1e-12);

  const fw::ThreadLimit one{1};
  CHECK(identical(additive.fit(problem.X, problem.y).predict(problem.X), model.predict(problem.X)));
}

TEST_CASE("An additive model sees a column that repeats in step with its sample", "[large]") {
  const Index rows = Index{3} * 8192;
  const VectorXd x = VectorXd::NullaryExpr(rows, [](Index i) { return static_cast<double>(i % 6); });
  const VectorXd y = (x.array() - 2.5).square();
  CHECK(relative_error(fw::AdditiveModel{}.fit(x, y).predict(x), y) < 1e-3);
}

TEST_CASE("An additive model keeps 1,000 levels that are equally common", "[large]") {
  const VectorXd x = VectorXd::NullaryExpr(10010, [](Index i) { return static_cast<double>(i % 1001); });
  const VectorXd y = x.unaryExpr([](double code) { return std::fmod(code, 7); });
  const auto model = fw::AdditiveModel{.categories = {0}}.fit(x, y);
  CHECK(model.terms()[0].knots.size() == 1000);
  CHECK(relative_error(model.predict(x), y) < 1e-2);
}

TEST_CASE("An additive model takes folds of one row") {
  for (const Index rows : {5, 80}) {
    const VectorXd x = VectorXd::LinSpaced(rows, 0, 1);
    const VectorXd y = 2 * x;
    CHECK(relative_error(fw::AdditiveModel{.splitter = fw::LeaveOneOut{}}.fit(x, y).predict(x), y) < 1e-3);
  }
}

TEST_CASE("An additive model does not depend on units") {
  const Problem problem = make_additive(300);
  const fw::AdditiveModel additive{.categories = {4}};
  MatrixXd X = problem.X;
  X.col(0) = 0x1p30 * X.col(0).array() + 0x1p33;
  X.col(3) *= 0x1p-40;
  const VectorXd weights = VectorXd::Constant(300, 0x1p-20);
  CHECK(relative_error(additive.fit(X, 0x1p20 * problem.y, weights).predict(X) / 0x1p20,
                       additive.fit(problem.X, problem.y).predict(problem.X)) < 1e-5);
  CHECK(fw::check_estimator(fw::AdditiveModel{}).passed());
}

TEST_CASE("A gap has an effect of its own, and odd columns do no harm") {
  Problem problem = make_additive(1000);
  for (Index i = 0; i < 1000; i += 10) {
    problem.y[i] += 4 - 2 * problem.X(i, 1);
    problem.X(i, 1) = not_a_number;
  }
  problem.X.col(2).setConstant(GENERATE(7.0, not_a_number));
  const auto model = fw::AdditiveModel{.categories = {4}, .splitter = fw::KFold{.folds = 3}}.fit(problem.X, problem.y);
  const VectorXd effects = model.curve(1, {not_a_number, 0});
  CHECK(std::abs(effects[0] - effects[1] - 4) < 0.15);
  CHECK(model.terms()[2].degrees_of_freedom == 0);
}

TEST_CASE("Where rows come in groups, the folds overrule the likelihood") {
  // Each group is 20 copies of one row of pure noise, which looks like a strong signal if the copies count as new.
  Random random(1);
  const MatrixXd values = random.noise(40, 2);
  const MatrixXd copies = values.replicate(20, 1);
  std::vector<Index> groups = row_range(0, 800);
  for (Index& group : groups) group %= 40;
  const auto freedom = [&](const fw::AdditiveModel& additive) {
    return additive.fit(copies.leftCols(1), copies.col(1)).terms()[0].degrees_of_freedom;
  };
  CHECK(freedom({}) > 12);
  CHECK(freedom({.splitter = fw::GroupKFold{.groups = groups}}) < 8);
}

TEST_CASE("An additive classifier finds the log odds") {
  Problem problem = make_additive(6000);
  Random random(4);
  const VectorXd truth = 1 / (1 + (-2 * (2 * problem.X.col(0).array()).sin()).exp());
  for (Index i = 0; i < 6000; ++i) problem.y[i] = static_cast<double>(random.below(1000)) < 1000 * truth[i] ? 7 : 3;
  const auto model = fw::AdditiveClassifier{}.fit(problem.X.leftCols(2), problem.y);
  CHECK(model.classes() == Eigen::Vector2i(3, 7));
  CHECK((model.predict_proba(problem.X.leftCols(2)).col(1) - truth).cwiseAbs().mean() < 0.025);

  const VectorXd separated = (problem.X.col(0).head(200).array() > 0).cast<double>();
  CHECK(fw::zero_one_loss(
            separated,
            fw::AdditiveClassifier{}.fit(problem.X.topRows(200), separated).predict(problem.X.topRows(200))) < 0.02);
  check_rejects([&] { return fw::AdditiveClassifier{}.fit(problem.X, problem.X.col(4)); }, {"3 classes", "two"});
}

TEST_CASE("An additive model prints and draws its terms by name") {
  const Problem problem = make_additive(300);
  const auto model = fw::AdditiveModel{.columns = {{"a<b"}, {"b"}, {"c"}, {"d"}, {"e", {"red", "green", "blue"}}}}.fit(
      problem.X, problem.y);
  std::ostringstream text;
  text << model;
  check_mentions(text.str(), {"a<b", "smooth", "line", "3 levels"});
  check_mentions(fw::to_svg(model), {">a&lt;b</text>", ">green</text>", "class=\"rug\""});
}

TEST_CASE("Bad settings of an additive model are refused") {
  const Problem problem = make_additive(200);
  const auto fit_with = [&](const fw::AdditiveModel& additive) {
    return [&, additive] { return additive.fit(problem.X, problem.y); };
  };
  check_rejects(fit_with({.categories = {5}}), {"categories names column 5"});
  check_rejects(fit_with({.categories = {0}}), {"X(0, 0)", "whole number"});
  check_rejects(fit_with({.knots = 1}), {"knots is 1"});
  check_rejects(fit_with({.splitter = fw::LeaveOneOut{}}), {"at most 128 groups"});
}

}  // namespace additive_model_test
