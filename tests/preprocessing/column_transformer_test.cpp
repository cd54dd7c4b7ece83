#include <foldwise/foldwise.hpp>

#include "support/errors.hpp"
#include "support/refits.hpp"
#include "support/tables.hpp"
#include "support/test.hpp"

namespace column_transformer_test {

using namespace support;

using Names = std::vector<std::string>;

TEST_CASE("The outputs of each On come in turn, and then the other columns") {
  MatrixXd X(3, 4);
  X << 1, 10, 0, not_a_number, not_a_number, 20, 1, 5, 4, 30, 1, 6;
  const fw::ColumnTransformer columns{
      fw::On{{2}, fw::OneHotEncoder{}},
      fw::On{std::vector{0}, fw::MedianImputer{.indicators = true}, fw::PolynomialFeatures{.interaction_only = true}},
      fw::On{{3}, fw::Drop{}}};
  const auto fitted = columns.fit(X);
  MatrixXd expected(3, 6);
  expected << 1, 0, 1, 0, 0, 10, 0, 1, 2.5, 1, 2.5, 20, 0, 1, 4, 0, 0, 30;
  CHECK(identical(fitted.transform(X), expected));
  CHECK(fitted.feature_names({"a", "b", "c", "d"}) == Names{"c=0", "c=1", "a", "a:missing", "a*a:missing", "b"});
}

TEST_CASE("A gap must be taken by some step") {
  const Problem table = make_table();
  const fw::ColumnTransformer categories{fw::On{{3, 4}, fw::OneHotEncoder{}}};
  const fw::Pipeline without_imputer{categories, fw::Ridge{}};
  check_rejects([&] { return without_imputer.fit(table.X, table.y); }, {", 0) is nan", "imputer"});
  check_rejects([&] { return fw::cross_validate(without_imputer, table.X, table.y, fw::KFold{}); }, {", 0) is nan"});
  CHECK(categories.fit(table.X).transform(table.X).hasNaN());
  CHECK(fw::Pipeline{categories, fw::MeanImputer{}, fw::Ridge{}}.fit(table.X, table.y).predict(table.X).allFinite());

  MatrixXd later = table.X;
  later(7, 2) = not_a_number;
  const auto model =
      fw::Pipeline{fw::ColumnTransformer{fw::On{{0, 1, 4}, fw::MeanImputer{}}}, fw::Ridge{}}.fit(table.X, table.y);
  check_rejects([&] { return model.predict(later); }, {"X(7, 2) is nan"});
}

TEST_CASE("Columns must exist, and be named once in an On") {
  const MatrixXd X = MatrixXd::Ones(2, 3);
  check_rejects([&] { return fw::ColumnTransformer{fw::On{{0, 3}, fw::Drop{}}}.fit(X); }, {"column 3", "3 columns"});
  check_rejects([&] { return fw::ColumnTransformer{fw::On{{1, 1}, fw::Drop{}}}.fit(X); }, {"column 1 twice"});
}

/// Subtracts the mean target, and notes how many rows each fit had.
struct Spy {
  std::vector<Index>* fits;

  struct Fitted {
    double mean;
    [[nodiscard]] MatrixXd transform(const MatrixXd& X) const { return (X.array() - 1000 - mean).abs(); }
  };

  [[nodiscard]] Fitted fit(const MatrixXd& X, const VectorXd& y) const {
    fits->push_back(X.rows());
    return {y.mean()};
  }
};

TEST_CASE("A user's step is fitted once per fold, on its training rows") {
  const Problem table = make_table();
  std::vector<Index> fits;
  const auto make = [&](double alpha, double l1_ratio) {
    return fw::Pipeline{fw::ColumnTransformer{fw::On{{2}, Spy{&fits}}, fw::On{{0, 1, 4}, fw::Drop{}}},
                        fw::ElasticNet{alpha, l1_ratio}};
  };
  const std::vector candidates{make(0.1, 0.5), make(0.01, 0.5), make(0.1, 1)};
  const auto search = fw::grid_search(candidates, table.X, table.y, fw::KFold{.folds = 3});
  CHECK(fits == std::vector<Index>{80, 80, 80, 120});
  check_scores_equal_refits(search.scores(), candidates, table, splits_of(fw::KFold{.folds = 3}, 120),
                            iterative_tolerance);
}

}  // namespace column_transformer_test
