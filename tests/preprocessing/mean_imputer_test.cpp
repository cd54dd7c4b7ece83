#include <foldwise/foldwise.hpp>

#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/refits.hpp"
#include "support/test.hpp"

namespace mean_imputer_test {

using namespace support;

TEST_CASE("MeanImputer fills in weighted training means, and 0 where there is none") {
  MatrixXd X(3, 3);
  X << 1, not_a_number, not_a_number, not_a_number, 0.1, not_a_number, 4, 0.1, not_a_number;
  CHECK(identical(fw::MeanImputer{}.fit(X).transform(X).row(1).transpose(), vector_of({2.5, 0.1, 0})));
  CHECK(identical(fw::MeanImputer{}.fit(X, fw::Weights{vector_of({2, 0, 1})}).means(), vector_of({2, 0.1, 0})));
  X(2, 1) = infinity;
  check_rejects([&] { return fw::MeanImputer{}.fit(X); }, {"X(2, 1) is inf"});
}

TEST_CASE("Behind MeanImputer, missing values pass through fits, searches and single predictions") {
  Problem problem = make_problem({.rows = 30, .weighted = GENERATE(false, true)});
  for (Index i = 0; i < problem.X.size(); i += 7) problem.X(i) = not_a_number;
  const auto make = [](double alpha) { return fw::Pipeline{fw::MeanImputer{}, ridge(alpha)}; };
  check_every_splitter_equals_refits(std::vector{make(0.1), make(10)}, problem);

  if (problem.weighted()) problem.weights(3) = 0;
  const auto model = fit(make(1), problem);
  CHECK(fw::Bagging{.estimator = make(1), .bags = 2}.fit(problem.X, problem.y).predict(problem.X).allFinite());
  const VectorXd sample = problem.X.row(0);
  CHECK(relative_error(model.predict_one(std::span(sample.data(), 5)), model.predict(problem.X)(0)) < 1e-14);
}

TEST_CASE("A column that is constant in a fold's training rows stays so when it is filled") {
  const VectorXd x = vector_of({0.1, 3.3, 0.1, std::nan(""), 0.1, 0.1});
  const VectorXd y = vector_of({1, 2, 3, 4, 5, 6});
  const fw::Pipeline pipeline{fw::MeanImputer{}, fw::SplineFeatures{}, fw::Ridge{}};
  // Without the second row there is nothing to learn but the mean of y.
  CHECK(relative_error(fw::cross_val_predict(pipeline, x, y, fw::LeaveOneOut{})[1], 19.0 / 5) < 1e-12);
}

}  // namespace mean_imputer_test
