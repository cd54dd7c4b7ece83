#include <Eigen/SparseCore>
#include <algorithm>
#include <cmath>
#include <foldwise/foldwise.hpp>
#include <fstream>
#include <limits>
#include <set>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "support/classification.hpp"
#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/problems.hpp"
#include "support/refits.hpp"
#include "support/table.hpp"
#include "support/test.hpp"
#include "support/user_types.hpp"

namespace classification_test {

using namespace support;

using SparseColumns = Eigen::SparseMatrix<double>;

auto polynomial_logistic(int degree, double alpha) {
  return fw::Pipeline{fw::PolynomialFeatures{.degree = degree}, fw::StandardScaler{}, logistic(alpha)};
}

// Peers and published results

void check_equals_scikit_learn(const fw::LogisticModel& model, const std::string& data, const std::string& fit_name) {
  CAPTURE(data, fit_name);
  const Table expected = fixture_table("logistic_models.csv").where("data", data).where("fit", fit_name);
  CHECK(entrywise_error(parameters(model).reshaped(), expected.column("parameter"), 1) < 1e-6);
}

TEST_CASE("Logistic coefficients equal a tightly converged scikit-learn's") {
  const std::string name = GENERATE(as<std::string>{}, "iris", "wine", "breast_cancer");
  const Problem problem = classic_problem(name);
  check_equals_scikit_learn(fit(fw::LogisticRegression{}, problem), name, "default");
  check_equals_scikit_learn(fit(fw::LogisticRegression{.alpha = 0.1, .balanced = true}, problem), name, "balanced");
  check_equals_scikit_learn(fit(fw::LogisticRegression{.alpha = 10, .fit_intercept = false}, problem), name,
                            "no_intercept");
  check_equals_scikit_learn(fit(scaled_logistic(5, 1), problem).final_step(), name, "scaled_l1");
  check_equals_scikit_learn(fit(scaled_logistic(5, 0.5), problem).final_step(), name, "scaled_elastic_net");
}

Problem read_a9a() {
  Problem problem{MatrixXd::Zero(32'561, 123), VectorXd::Zero(32'561)};
  std::ifstream file(FOLDWISE_REFERENCE_DATA "/real/a9a.libsvm");
  std::string line;
  for (Index row = 0; row < problem.y.size() && std::getline(file, line); ++row) {
    std::istringstream fields(line);
    fields >> problem.y(row);
    for (Index column = 0; fields >> column;) fields.ignore() >> problem.X(row, column - 1);
  }
  return problem;
}

TEST_CASE("The collinear one-hot blocks of a9a are fitted, sparse or dense", "[large][reference][threads]") {
  const Problem dense = read_a9a();
  const SparseColumns X = dense.X.sparseView();
  check_equals_scikit_learn(logistic(1).fit(X, dense.y), "a9a", "default");
  check_equals_scikit_learn(fit(logistic(1), dense), "a9a", "default");
  CHECK(logistic_violation(dense, logistic(10, 1), logistic(10, 1).fit(X, dense.y)) < iterative_tolerance);
}

TEST_CASE("The admissions exercise reproduces", "[reference]") {
  const Table table = reference_table("textbook/ng_ex2data1.csv");
  const Problem problem{table.columns("exam1", "exam2"), table.column("admitted")};
  const auto model = fit(logistic(0), problem);
  CHECK(entrywise_error(parameters(model), vector_of({-25.1613335666, 0.206231713294, 0.201471600442})) < 1e-6);
  CHECK(rounds_to(fw::log_loss(problem.y, model.predict_proba(problem.X)), 0.203498, 6));
  CHECK(rounds_to(100 * fw::accuracy(problem.y, model.predict(problem.X)), 89, 6));
}

TEST_CASE("The microchip exercise reproduces", "[reference]") {
  const Table table = reference_table("textbook/ng_ex2data2.csv");
  const MatrixXd tests = table.columns("test1", "test2");
  const Problem problem{fw::PolynomialFeatures{.degree = 6}.fit(tests).transform(tests), table.column("accepted")};
  const auto percent_right = [&](double alpha) {
    return 100 * fw::accuracy(problem.y, fit(logistic(alpha), problem).predict(problem.X));
  };
  CHECK(rounds_to(percent_right(1), 83.050847, 6));
  CHECK(rounds_to(percent_right(10), 74.576271, 6));
  CHECK(rounds_to(percent_right(100), 61.016949, 6));

  const auto model = fit(logistic(1), problem);
  const double penalty = model.coefficients().squaredNorm() / (2 * static_cast<double>(problem.y.size()));
  CHECK(rounds_to(fw::log_loss(problem.y, model.predict_proba(problem.X)) + penalty, 0.529003, 6));
}

// Searches against the obvious loop, with each metric written from its definition. Labels are 0, 1, ...

/// Tested rows with what was predicted for them. The probabilities have a column for every class of the whole problem.
struct Tested {
  VectorXd y;
  VectorXd weights;
  VectorXd predictions;
  MatrixXd probabilities;
};

using Definition = double (*)(const Tested&);

double share_wrong(const Tested& rows) {
  return (rows.y.array() != rows.predictions.array()).select(rows.weights, 0).sum() / rows.weights.sum();
}

double mean_log_loss(const Tested& rows) {
  double sum = 0;
  for (Index i = 0; i < rows.y.size(); ++i) {
    const double probability = rows.probabilities(i, static_cast<Index>(rows.y(i)));
    sum -= rows.weights(i) * std::log(std::max(probability, std::numeric_limits<double>::epsilon()));
  }
  return sum / rows.weights.sum();
}

double ordered_pairs(const Tested& rows, Index positive) {
  const auto scores = rows.probabilities.col(positive);
  const auto label = static_cast<double>(positive);
  double ordered = 0;
  double all = 0;
  for (Index i = 0; i < rows.y.size(); ++i) {
    for (Index j = 0; j < rows.y.size(); ++j) {
      if (rows.y(i) != label || rows.y(j) == label) continue;
      const double weight = rows.weights(i) * rows.weights(j);
      all += weight;
      if (scores(i) >= scores(j)) ordered += scores(i) == scores(j) ? weight / 2 : weight;
    }
  }
  return ordered / all;
}

double mean_auc(const Tested& rows) {
  double sum = 0;
  for (Index k = 0; k < rows.probabilities.cols(); ++k) sum += ordered_pairs(rows, k);
  return sum / static_cast<double>(rows.probabilities.cols());
}

/// Out-of-fold output for every row that a split tests.
template <class Estimator>
Tested refit(const Estimator& estimator, const Problem& problem, const Splits& splits) {
  const Index rows = problem.y.size();
  Tested tested{problem.y, problem.weights_or_ones(), VectorXd::Zero(rows),
                MatrixXd::Zero(rows, static_cast<Index>(problem.y.maxCoeff()) + 1)};
  for (const fw::Split& split : splits) {
    const Problem training = problem.subset(split.train);
    const std::set<double> seen(training.y.begin(), training.y.end());
    const auto model = fit(estimator, training);
    const MatrixXd X = problem.subset(split.test).X;
    const MatrixXd probabilities = model.predict_proba(X);
    tested.predictions(split.test) = as_doubles(model.predict(X));
    for (Index k = 0; const double label : seen) {
      tested.probabilities(split.test, static_cast<Index>(label)) = probabilities.col(k++);
    }
  }
  return tested;
}

VectorXd fold_scores(const Tested& all, const Splits& splits, Definition definition) {
  VectorXd scores(std::ssize(splits));
  for (Index fold = 0; const fw::Split& split : splits) {
    const Rows& rows = split.test;
    scores(fold++) = definition({all.y(rows), all.weights(rows), all.predictions(rows),
                                 all.probabilities(rows, row_range(0, all.probabilities.cols()))});
  }
  return scores;
}

template <class Estimator>
void check_fold_scores(const MatrixXd& scores, const std::vector<Estimator>& candidates, const Problem& problem,
                       const Splits& splits, Definition definition) {
  REQUIRE(scores.rows() == std::ssize(candidates));
  for (Index candidate = 0; const Estimator& estimator : candidates) {
    CAPTURE(candidate);
    const VectorXd expected = fold_scores(refit(estimator, problem, splits), splits, definition);
    CHECK(score_error(scores.row(candidate++).transpose(), expected) <= iterative_tolerance);
  }
}

template <class Estimator, class Splitter, class Metric>
void check_search(const std::vector<Estimator>& candidates, const Problem& problem, const Splitter& splitter,
                  const Metric& metric, Definition definition) {
  const auto search = fw::grid_search(candidates, problem.X, problem.y, splitter, metric, options_for(problem));
  check_fold_scores(search.scores(), candidates, problem, splits_for(splitter, problem.y), definition);
  CHECK(relative_error(search.best_model().predict_proba(problem.X),
                       fit(search.best_estimator(), problem).predict_proba(problem.X)) < 1e-6);
}

template <class Estimator, class Splitter, class Metric>
void check_pooled_search(const std::vector<Estimator>& candidates, const Problem& problem, const Splitter& splitter,
                         const Metric& metric, Definition definition) {
  const auto search =
      fw::grid_search(candidates, problem.X, problem.y, splitter, fw::pooled(metric), options_for(problem));
  for (Index candidate = 0; const Estimator& estimator : candidates) {
    const double expected = definition(refit(estimator, problem, splits_for(splitter, problem.y)));
    CHECK(relative_error(search.mean_scores()(candidate++), expected) <= iterative_tolerance);
  }
}

std::vector<fw::LogisticRegression> mixed_candidates() {
  return {logistic(0.1),    logistic(10),     logistic(1),       logistic(3, 1),
          logistic(0.3, 1), logistic(1, 0.5), {.balanced = true}};
}

const fw::StratifiedKFold three_folds{.folds = 3, .seed = 7};

/// Two folds. The first tests every row of one class, so it is trained without that class and the second never tests
/// it.
ListedSplits splits_that_lack_a_class(const VectorXd& y, int label) {
  Rows first;
  Rows second;
  for (Index row = 0; row < y.size(); ++row) (y(row) == label || row % 2 == 0 ? first : second).push_back(row);
  return {{{.train = second, .test = first}, {.train = first, .test = second}}};
}

TEST_CASE("Logistic searches equal plain refits under every kind of metric", "[large]") {
  const int classes = GENERATE(2, 3);
  const Index columns = GENERATE(5, 70);
  const Problem problem = make_labelled_problem(classes, {.columns = columns, .weighted = GENERATE(false, true)});
  const auto candidates = mixed_candidates();
  check_search(candidates, problem, three_folds, fw::log_loss, mean_log_loss);
  check_search(candidates, problem, three_folds, fw::roc_auc, mean_auc);
  check_pooled_search(candidates, problem, three_folds, fw::roc_auc, mean_auc);

  const auto by_default = fw::grid_search(candidates, problem.X, problem.y, three_folds, options_for(problem));
  CHECK(by_default.method() == fw::Method::paths);
  check_fold_scores(by_default.scores(), candidates, problem, splits_for(three_folds, problem.y), mean_log_loss);
  check_search(candidates, problem, three_folds, fw::zero_one_loss, share_wrong);
}

TEST_CASE("Logistic searches equal plain refits behind scalers and polynomials") {
  const int classes = GENERATE(2, 3);
  Problem problem = make_labelled_problem(classes, {.columns = 3, .weighted = GENERATE(false, true)});
  problem.X(0, 0) = 30;  // A scaler that saw the tested rows would give itself away.
  const std::vector scaled{scaled_logistic(0.1), scaled_logistic(10), scaled_logistic(2, 1), scaled_logistic(0.2, 1)};
  check_search(scaled, problem, three_folds, fw::log_loss, mean_log_loss);

  std::vector<decltype(polynomial_logistic(0, 0))> polynomials;
  for (const int degree : {2, 0, 3, 1}) {
    for (const double alpha : {0.1, 10.0}) polynomials.push_back(polynomial_logistic(degree, alpha));
  }
  check_search(polynomials, problem, three_folds, fw::log_loss, mean_log_loss);
}

TEST_CASE("Logistic leave-one-out and holdouts are exact") {
  const Problem problem = make_labelled_problem(2, {.rows = 30});
  const std::vector candidates{logistic(0.3), logistic(3), logistic(1, 1)};
  check_search(candidates, problem, fw::StratifiedHoldout{}, fw::log_loss, mean_log_loss);
  check_search(candidates, problem, fw::LeaveOneOut{}, fw::log_loss, mean_log_loss);
  check_pooled_search(candidates, problem, fw::LeaveOneOut{}, fw::log_loss, mean_log_loss);
  check_rejects([&] { return fw::grid_search(candidates, problem.X, problem.y, fw::LeaveOneOut{}, fw::roc_auc); },
                {"roc_auc", "StratifiedKFold"});
}

TEST_CASE("A sparse logistic search equals dense refits") {
  Problem dense = make_labelled_problem(GENERATE(2, 3), {.columns = 70});
  dense.X = (dense.X.array().abs() > 1).select(dense.X, 0);
  const SparseColumns X = dense.X.sparseView();
  const std::vector candidates{scaled_logistic(1), scaled_logistic(10), scaled_logistic(2, 1)};
  check_fold_scores(fw::grid_search(candidates, X, dense.y, three_folds, fw::log_loss).scores(), candidates, dense,
                    splits_for(three_folds, dense.y), mean_log_loss);
}

/// Gives each class a probability that falls with the distance from its mean. Its model has no `classes()`.
struct NearestMean {
  double sharpness = 1;

  struct Model {
    std::vector<int> labels;
    std::vector<Eigen::RowVectorXd> means;
    double sharpness = 1;

    [[nodiscard]] MatrixXd predict_proba(const MatrixXd& X) const {
      Eigen::ArrayXXd odds(X.rows(), std::ssize(means));
      for (Index k = 0; const auto& mean : means) {
        odds.col(k++) = (-sharpness * (X.rowwise() - mean).rowwise().norm()).array().exp();
      }
      return odds.colwise() / odds.rowwise().sum();
    }

    [[nodiscard]] Eigen::VectorXi predict(const MatrixXd& X) const {
      const MatrixXd probabilities = predict_proba(X);
      Eigen::VectorXi predictions(X.rows());
      for (Index i = 0; i < X.rows(); ++i) {
        Index nearest = 0;
        probabilities.row(i).maxCoeff(&nearest);
        predictions(i) = labels[static_cast<std::size_t>(nearest)];
      }
      return predictions;
    }
  };

  [[nodiscard]] Model fit(const MatrixXd& X, const VectorXd& y) const {
    Model model{{}, {}, sharpness};
    for (const double label : std::set<double>(y.begin(), y.end())) {
      const VectorXd members = (y.array() == label).cast<double>();
      model.labels.push_back(static_cast<int>(label));
      model.means.emplace_back(members.transpose() * X / members.sum());
    }
    return model;
  }
};

TEST_CASE("A user's predict_proba feeds the probability metrics") {
  const Problem problem = make_labelled_problem(GENERATE(2, 3));
  const std::vector<NearestMean> candidates{{0.5}, {2}};
  check_search(candidates, problem, three_folds, fw::log_loss, mean_log_loss);
  check_search(candidates, problem, three_folds, fw::roc_auc, mean_auc);
}

TEST_CASE("Probabilities stay with their classes when a fold lacks one") {
  const Problem problem = make_labelled_problem(GENERATE(3, 4));
  const ListedSplits splits = splits_that_lack_a_class(problem.y, GENERATE(0, 1, 2));
  const auto check_candidates = [&](const auto& candidates) {
    check_search(candidates, problem, splits, fw::log_loss, mean_log_loss);
    check_pooled_search(candidates, problem, splits, fw::log_loss, mean_log_loss);
    check_pooled_search(candidates, problem, splits, fw::roc_auc, mean_auc);
  };
  check_candidates(std::vector{logistic(0.3), logistic(3), fw::LogisticRegression{.balanced = true}});
  check_candidates(std::vector<NearestMean>{{0.5}, {2}});
}

TEST_CASE("Searches and out-of-fold predictions speak the caller's labels") {
  const Problem plain = make_labelled_problem(3);
  const VectorXd y = 10 * plain.y.array() - 10;
  const Splits splits = splits_for(three_folds, y);
  const Tested expected = refit(logistic(1), plain, splits);
  const auto predictions = fw::cross_val_predict(logistic(1), plain.X, y, three_folds);
  CHECK(identical(as_doubles(predictions), (10 * expected.predictions.array() - 10).matrix()));
  CHECK(score_error(fw::cross_validate(logistic(1), plain.X, y, three_folds, fw::log_loss).scores(),
                    fold_scores(expected, splits, mean_log_loss)) <= iterative_tolerance);
}

TEST_CASE("On separated classes the unpenalised candidate fails, and a tie goes to the larger alpha") {
  const Problem problem{column_of({-6, -5, -4, 4, 5, 6}), vector_of({0, 0, 0, 1, 1, 1})};
  const std::vector candidates{logistic(0), logistic(0.1), logistic(1)};
  const auto search = fw::grid_search(candidates, problem.X, problem.y, three_folds, fw::zero_one_loss);
  REQUIRE(search.failed(0));
  check_mentions(search.failure(0), {"separat"});
  CHECK(search.best_index() == 2);
  CHECK(search.best_score() == 0);
}

TEST_CASE("A search reports a bad label by the caller's row") {
  Problem problem = make_labelled_problem(2);
  problem.y(57) = 0.5;
  check_rejects(
      [&] { return fw::grid_search(mixed_candidates(), problem.X, problem.y, fw::LeaveOneOut{}, fw::log_loss); },
      {"y(57) is 0.5"});
}

TEST_CASE("Large logistic fits are optimal, and bit-identical for any number of threads", "[large][threads]") {
  const Recipe recipe = GENERATE(Recipe{.rows = 10'000, .columns = 30}, Recipe{.rows = 100, .columns = 2000});
  const Problem problem = make_labelled_problem(GENERATE(2, 3), recipe);
  const double l1_ratio = GENERATE(0.0, 1.0);
  const std::vector candidates{logistic(10, l1_ratio), logistic(3, l1_ratio)};
  const auto results_with = [&](int threads) {
    const fw::detail::ThreadBudget budget{threads};
    const auto search =
        fw::grid_search(candidates, problem.X, problem.y, three_folds, fw::log_loss, options_for(problem));
    return std::pair{search.scores(), fit(candidates[1], problem)};
  };
  const auto [scores, model] = results_with(1);
  const auto [parallel_scores, parallel_model] = results_with(7);
  CHECK(logistic_violation(problem, candidates[1], model) < iterative_tolerance);
  CHECK(identical(parallel_scores, scores));
  CHECK(identical(parameters(parallel_model), parameters(model)));
}

}  // namespace classification_test
