#include <cmath>
#include <foldwise/foldwise.hpp>
#include <limits>
#include <string>
#include <type_traits>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/problems.hpp"
#include "support/table.hpp"
#include "support/test.hpp"

namespace classification_metrics_test {

using namespace support;

template <const auto& Metric>
constexpr bool is_maximised = fw::detail::HigherIsBetter<std::remove_cvref_t<decltype(Metric)>>;

static_assert(is_maximised<fw::roc_auc> && is_maximised<fw::balanced_accuracy> && !is_maximised<fw::log_loss>);
static_assert(is_maximised<fw::precision> && is_maximised<fw::recall> && is_maximised<fw::f1_score>);

TEST_CASE("Classification metrics equal scikit-learn's") {
  const std::string classes = GENERATE(as<std::string>{}, "2", "3");
  const Table guesses = fixture_table("guesses_" + classes + "_classes.csv");
  const Table scores = fixture_table("scores_" + classes + "_classes.csv");
  const VectorXd y = guesses.column("label");
  const auto check_metric = [&](const std::string& name, const auto& metric, const auto& output) {
    CAPTURE(classes, name);
    const Table expected = scores.where("metric", name);
    CHECK(relative_error(metric(y, output), expected.number(0, "unweighted")) < 1e-14);
    CHECK(relative_error(metric(y, output, guesses.column("weight")), expected.number(0, "weighted")) < 1e-14);
  };

  const Eigen::VectorXi predictions = guesses.column("prediction").cast<int>();
  check_metric("zero_one_loss", fw::zero_one_loss, predictions);
  check_metric("accuracy", fw::accuracy, predictions);
  check_metric("balanced_accuracy", fw::balanced_accuracy, predictions);
  check_metric("precision", fw::precision, predictions);
  check_metric("recall", fw::recall, predictions);
  check_metric("f1_score", fw::f1_score, predictions);
  check_metric("precision_of_lowest", fw::Precision{.positive = -1}, predictions);
  check_metric("recall_of_lowest", fw::Recall{.positive = -1}, predictions);
  check_metric("f1_score_of_lowest", fw::F1Score{.positive = -1}, predictions);

  check_metric("log_loss", fw::log_loss, guesses.columns("p0"));
  check_metric("roc_auc", fw::roc_auc, guesses.columns("p0"));
  if (classes == "2") {
    check_metric("log_loss", fw::log_loss, guesses.column("p1"));
    check_metric("roc_auc", fw::roc_auc, guesses.column("p1"));
  }
}

TEST_CASE("The AUC is the share of pairs in the right order, with a tie as half") {
  const VectorXd y = vector_of({0, 1, 0, 1});
  CHECK(fw::roc_auc(y, vector_of({0.1, 0.8, 0.2, 0.9})) == 1);
  CHECK(fw::roc_auc(y, vector_of({0.8, 0.1, 0.9, 0.2})) == 0);
  CHECK(fw::roc_auc(y, vector_of({0.1, 0.5, 0.5, 0.9})) == 0.875);
  CHECK(fw::roc_auc(y, vector_of({0.5, 0.5, 0.5, 0.5})) == 0.5);
}

TEST_CASE("A certain mistake has a large but finite log loss") {
  const double clipped = -std::log(std::numeric_limits<double>::epsilon());
  CHECK(relative_error(fw::log_loss(vector_of({0, 1}), vector_of({1, 0})), clipped) < 1e-15);
  CHECK(fw::log_loss(vector_of({0, 1}), vector_of({0, 1})) < 1e-15);
}

TEST_CASE("A class that is never predicted has no recall") {
  const VectorXd y = vector_of({0, 0, 0, 1});
  const VectorXd majority = VectorXd::Zero(4);
  CHECK(fw::recall(y, majority) == 0);
  CHECK(fw::f1_score(y, majority) == 0);
  CHECK(fw::balanced_accuracy(y, majority) == 0.5);
}

TEST_CASE("Classification metrics name what is wrong with their input") {
  const VectorXd y = vector_of({0, 1, 1});
  const VectorXd probabilities = vector_of({0.2, 0.6, 0.7});
  check_rejects([&] { return fw::roc_auc(vector_of({1, 1, 1}), probabilities); }, {"roc_auc", "class"});
  check_rejects([&] { return fw::roc_auc(y, vector_of({0.2, not_a_number, 0.7})); }, {"roc_auc", "nan"});
  check_rejects([&] { return fw::log_loss(y, vector_of({0.2, 1.5, 0.7})); }, {"log_loss", "1.5"});
  check_rejects([&] { return fw::log_loss(y, vector_of({0.2, 0.6})); }, {"log_loss", "3", "2"});
  check_rejects([&] { return fw::log_loss(vector_of({0, 1, 2}), probabilities); }, {"log_loss", "3"});
  check_rejects([&] { return fw::log_loss(y, probabilities, vector_of({1, -2, 1})); }, {"weights(1) is -2"});
  check_rejects([&] { return fw::precision(y, probabilities); }, {"precision", "0.2"});
  check_rejects([&] { return fw::recall(VectorXd(), VectorXd()); }, {"recall", "empty"});
}

TEST_CASE("Probabilities are refused when y does not say which column is whose") {
  check_rejects([] { return fw::log_loss(vector_of({1, 2}), MatrixXd(MatrixXd::Constant(2, 3, 1.0 / 3))); },
                {"2 classes", "3 columns"});
}

}  // namespace classification_metrics_test
