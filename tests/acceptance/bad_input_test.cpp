#include <array>
#include <foldwise/foldwise.hpp>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/problems.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"

namespace bad_input_test {

using namespace support;

static_assert(std::is_base_of_v<std::invalid_argument, fw::InvalidArgument>);
static_assert(!std::is_base_of_v<fw::InvalidArgument, fw::ConvergenceError>);

/// Spoils a problem in each possible way, and checks what `call`, which should name itself `function`, says about it.
template <class Call>
void check_rejects_bad_data(const std::string& function, const Call& call, Index columns = 5) {
  const Problem good = make_problem({.rows = 20, .columns = columns, .weighted = true});
  const std::string from = function + ": ";
  const auto message_for = [&](const Problem& problem) { return thrown_message([&] { return call(problem); }); };

  Problem bad{good.X, good.y};
  bad.X(17, 3) = not_a_number;
  CHECK(message_for(bad) == from + "X(17, 3) is nan; every value must be finite");
  bad.X(17, 3) = -infinity;
  CHECK(message_for(bad) == from + "X(17, 3) is -inf; every value must be finite");

  bad = {good.X, good.y};
  bad.y(19) = infinity;
  CHECK(message_for(bad) == from + "y(19) is inf; every value must be finite");

  bad = good;
  bad.weights(4) = -2;
  check_mentions(message_for(bad), {from + "weights(4) is -2"});
  bad.weights(4) = not_a_number;
  check_mentions(message_for(bad), {from + "weights(4) is nan"});
  bad.weights(4) = 0;
  bad.X(4, 0) = not_a_number;
  check_mentions(message_for(bad), {from + "X(4, 0) is nan"});

  check_mentions(message_for({good.X, good.y, VectorXd::Zero(20)}), {from, "weights"});
  check_mentions(message_for({good.X, good.y, VectorXd::Ones(7)}), {from, "weights", "7", "20"});
  check_mentions(message_for({good.X, good.y.head(7)}), {from, "7", "20"});
  check_mentions(message_for({MatrixXd(0, columns), VectorXd()}), {from, "X"});
}

TEST_CASE("Each estimator names the argument, place and value of bad data, tall or wide") {
  const Index columns = GENERATE(5, 30);
  check_rejects_bad_data("OLS::fit", [](const Problem& p) { return fit(fw::OLS{}, p); }, columns);
  check_rejects_bad_data("Ridge::fit", [](const Problem& p) { return fit(fw::Ridge{}, p); }, columns);
  check_rejects_bad_data("Lasso::fit", [](const Problem& p) { return fit(fw::Lasso{}, p); }, columns);
  check_rejects_bad_data("ElasticNet::fit", [](const Problem& p) { return fit(fw::ElasticNet{}, p); }, columns);
}

TEST_CASE("Cross-validation reports bad data by the caller's row, not the fold's") {
  const Index columns = GENERATE(5, 30);
  const auto validate = [](const Problem& p) {
    return fw::cross_validate(ridge(1), p.X, p.y, fw::LeaveOneOut{}, options_for(p));
  };
  const auto predict = [](const Problem& p) {
    return fw::cross_val_predict(ridge(1), p.X, p.y, fw::KFold{}, options_for(p));
  };
  const auto search = [](const Problem& p) {
    return fw::grid_search(each(scaled_lasso, {1, 0.1}), p.X, p.y, fw::KFold{}, options_for(p));
  };
  check_rejects_bad_data("cross_validate", validate, columns);
  check_rejects_bad_data("cross_val_predict", predict, columns);
  check_rejects_bad_data("grid_search", search, columns);
}

TEST_CASE("Bad data is found in rows that are only ever tested") {
  Problem problem = make_problem();
  problem.X(59, 2) = not_a_number;
  check_rejects([&] { return fw::grid_search(each(ridge, {1}), problem.X, problem.y, fw::Holdout{.shuffle = false}); },
                {"grid_search: X(59, 2) is nan"});
}

TEST_CASE("A transposed matrix is named as such") {
  check_rejects([] { return fit(fw::OLS{}, {MatrixXd::Ones(2, 5), VectorXd::Ones(5)}); },
                {"OLS::fit: ", "2", "5", "rows are samples"});
}

TEST_CASE("Bad settings are named with their values") {
  const auto message_for = [](const auto& estimator) {
    return thrown_message([&] { return fit(estimator, make_problem({.columns = 2})); });
  };
  check_mentions(message_for(ridge(-1)), {"Ridge::fit: alpha is -1"});
  check_mentions(message_for(ridge(not_a_number)), {"Ridge::fit: alpha is nan"});
  check_mentions(message_for(lasso(-0.5)), {"Lasso::fit: alpha is -0.5"});
  check_mentions(message_for(fw::ElasticNet{.l1_ratio = 1.5}), {"ElasticNet::fit: l1_ratio is 1.5"});
  check_mentions(message_for(fw::ElasticNet{.l1_ratio = -1}), {"ElasticNet::fit: l1_ratio is -1"});
  check_mentions(message_for(fw::Lasso{.penalty_factors = {1, -3}}), {"Lasso::fit: penalty_factors(1) is -3"});
  check_mentions(message_for(fw::Lasso{.penalty_factors = {1, 1, 1}}), {"Lasso::fit: ", "penalty_factors", "3", "2"});
  check_mentions(message_for(fw::Lasso{.tolerance = -1}), {"Lasso::fit: tolerance is -1"});
  check_mentions(message_for(fw::Lasso{.max_iterations = 0}), {"Lasso::fit: max_iterations is 0"});
}

TEST_CASE("More folds than rows is an error on the fast path too") {
  const Problem line = four_points();
  check_rejects([&] { return fw::grid_search(each(ridge, {1}), line.X, line.y, fw::KFold{}); }, {"folds", "5", "4"});
}

TEST_CASE("Prediction rejects the wrong number of columns and values that are not finite") {
  const auto model = fit(lasso(0.1), make_problem());
  const std::array<double, 3> short_row{1, 2, 3};
  check_rejects([&] { return model.predict(MatrixXd(MatrixXd::Ones(2, 3))); }, {"predict: ", "3", "5", "column"});
  check_rejects([&] { return model.predict_one(std::span<const double>(short_row)); }, {"predict_one: ", "3", "5"});

  MatrixXd X = MatrixXd::Ones(2, 5);
  X(1, 4) = not_a_number;
  check_rejects([&] { return model.predict(X); }, {"predict: X(1, 4) is nan"});
}

}  // namespace bad_input_test
