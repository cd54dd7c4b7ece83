#include <foldwise/io/csv_export.hpp>

#include "support/compare.hpp"
#include "support/curves.hpp"
#include "support/errors.hpp"
#include "support/estimators.hpp"
#include "support/problems.hpp"
#include "support/scratch_folder.hpp"

namespace csv_export_test {

using namespace support;
using Cells = std::vector<std::string>;

/// One row of a text without quotes.
Cells row_of(const std::string& csv, int row) {
  std::istringstream lines(csv);
  std::string line;
  for (int i = 0; i <= row; ++i) std::getline(lines, line);
  std::istringstream fields(line + ',');
  Cells cells;
  for (std::string cell; std::getline(fields, cell, ',');) cells.push_back(cell);
  return cells;
}

double number(const std::string& cell) { return std::strtod(cell.c_str(), nullptr); }

TEST_CASE("a search exports every candidate with its exact scores") {
  const Problem data = four_points();
  const fw::Grid grid{ridge, fw::Axis{"alpha", {0.0, 1.0}}};
  const auto search = fw::grid_search(grid, data.X, data.y, fw::LeaveOneOut{});
  const std::string csv = fw::to_csv(search);
  CHECK(row_of(csv, 0) ==
        Cells{"alpha", "metric", "mean", "standard_error", "best", "failure", "fold_0", "fold_1", "fold_2", "fold_3"});
  CHECK(std::ranges::count(csv, '\n') == 3);
  for (const int c : {0, 1}) {
    const Cells row = row_of(csv, c + 1);
    REQUIRE(row.size() == 10);
    CHECK(Cells{row[0], row[1], row[4], row[5]} ==
          Cells{c == 0 ? "0" : "1", "mean_squared_error", c == 0 ? "1" : "0", ""});
    CHECK(rounds_to(number(row[2]), c == 0 ? 2.216553 : 2.588620, 6));
    CHECK(number(row[3]) == search.standard_errors()[c]);
    CHECK(number(row[9]) == search.scores()(c, 3));
  }
  CHECK(row_of(fw::to_csv(fw::grid_search(grid, data.X, data.y, fw::Holdout{})), 1).at(3).empty());
}

TEST_CASE("a failed candidate has its reason and no scores") {
  const Problem data = four_points();
  const auto fails_when_flat = [](const Eigen::VectorXd&, const Eigen::VectorXd& predictions) {
    return predictions[0] == predictions[1] ? not_a_number : 1.0;
  };
  const auto search =
      fw::grid_search(each(ridge, {1.0, 1e300}), data.X, data.y, fw::KFold{.folds = 2}, fails_when_flat);
  CHECK(fw::to_csv(search).ends_with(",,,0,the score in fold 0 is nan,,\n"));
}

TEST_CASE("a cross-validation exports a row per fold") {
  const Problem data = four_points();
  const auto result = fw::cross_validate(fw::OLS{}, data.X, data.y, fw::KFold{.folds = 2, .shuffle = false});
  const ScratchFolder folder;
  fw::write_csv(folder / "folds.csv", result);
  const std::string csv = folder.read("folds.csv");
  CHECK(row_of(csv, 0) == Cells{"fold", "score"});
  // The line 2x - 1 through the first two points misses the others by 3 and 2.
  CHECK(row_of(csv, 2).at(0) == "1");
  CHECK(relative_error(number(row_of(csv, 2).at(1)), 6.5) < 1e-14);
}

TEST_CASE("curves export their means, deviations and folds") {
  auto validation = curve_of({0.1, 100000}, {1, not_a_number}, {3, infinity});
  validation.validation.deviation = fw::Numbers{0.5, 0};
  validation.validation.scores = Eigen::MatrixXd{{2.5, 3.5}, {4, infinity}};
  CHECK(fw::to_csv(validation) ==
        "alpha,metric,training_mean,training_deviation,validation_mean,validation_deviation,best,"
        "validation_fold_0,validation_fold_1\n"
        "0.1,loss,1,,3,0.5,1,2.5,3.5\n"
        "100000,loss,,,inf,0,0,4,inf\n");

  auto learning = curve_of<fw::LearningCurve>({10}, {1}, {2});
  learning.baseline = 7;
  learning.training.scores = Eigen::MatrixXd{{1.0}};
  CHECK(fw::to_csv(learning).ends_with(",baseline,training_fold_0\n10,loss,1,,2,,7,1\n"));
  learning.training.scores.resize(2, 1);
  check_rejects([&] { return fw::to_csv(learning); }, {"to_csv: training.scores has 2 rows for 1 values"});
}

TEST_CASE("a path exports a row per alpha and class") {
  const auto path = path_with({2, 1}, Eigen::MatrixXd{{0, -1.5}, {3, 4}});
  CHECK(fw::to_csv(path) == "alpha,intercept,x0,x1\n2,0,0,3\n1,1,-1.5,4\n");
  const ScratchFolder folder;
  fw::write_csv(folder / "path.csv", path, {"hp", "weight"});
  CHECK(folder.read("path.csv").starts_with("alpha,intercept,hp,weight\n2,"));
  check_rejects([&] { return fw::to_csv(path, {"hp"}); }, {"to_csv: there are 1 names for 2 columns"});
  CHECK(fw::to_csv(path_with({5}, Eigen::MatrixXd{{7, 8, 9}})) ==
        "alpha,class_index,intercept,x0\n5,0,0,7\n5,1,1,8\n5,2,2,9\n");
}

TEST_CASE("exported numbers read back exactly") {
  for (const double value :
       {0.1 + 0.2, 1.0 / 3, -1.7976931348623157e308, 5e-324, -2.2250738585072014e-308, 1e15 - 1, 1e22}) {
    CHECK(number(row_of(fw::to_csv(path_with({1}, Eigen::MatrixXd{{value}})), 1).at(2)) == value);
  }
}

TEST_CASE("exported text is quoted, and never a formula") {
  const auto cell = [](const std::string& name) {
    const std::string csv = fw::to_csv(path_with({1}, Eigen::MatrixXd{{2.0}}), {name});
    const std::size_t start = std::string("alpha,intercept,").size();
    return csv.substr(start, csv.rfind("\n1,0,2\n") - start);
  };
  for (const char* plain : {"hp^2", "a=b", "-1", "-2.5e-07", "\xC3\xA9"}) CHECK(cell(plain) == plain);
  for (const std::string quoted : {"a,b", "a;b", "a\nb", "a\rb", " a"}) CHECK(cell(quoted) == '"' + quoted + '"');
  for (const std::string formula : {"=1+1", "+A1", "-A1", "-1+A1", "-1-2", "-", "@SUM(A1)", " =1"}) {
    CHECK(cell(formula) == "\"'" + formula + '"');
  }
  CHECK(cell("6\" pipe") == "\"6\"\" pipe\"");
  CHECK(cell("caf\xE9") == "caf\xEF\xBF\xBD");
}

}  // namespace csv_export_test
