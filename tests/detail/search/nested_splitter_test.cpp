#include <foldwise/detail/search/nested_splitter.hpp>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace nested_splitter_test {

using namespace support;

/// Feature 0 numbers the rows, and feature 1 their groups. Every prediction reports how its rows lie to the training
/// rows.
struct Witness {
  struct Findings {
    int predictions = 0;
    int copies = 0;                ///< Test rows that were also trained on.
    int shared_groups = 0;         ///< Test rows whose group was.
    double least_lead = infinity;  ///< Of a test row over the last training row.
  };

  struct Model {
    MatrixXd train;
    Findings* findings;

    [[nodiscard]] VectorXd predict(const MatrixXd& X) const {
      for (Index i = 0; i < X.rows(); ++i) {
        ++findings->predictions;
        findings->copies += (train.col(0).array() == X(i, 0)).any() ? 1 : 0;
        findings->shared_groups += (train.col(1).array() == X(i, 1)).any() ? 1 : 0;
        findings->least_lead = std::min(findings->least_lead, X(i, 0) - train.col(0).maxCoeff());
      }
      return VectorXd::Zero(X.rows());
    }
  };

  Findings* findings;

  [[nodiscard]] Model fit(const MatrixXd& X, const VectorXd& /*y*/) const { return {X, findings}; }
};

struct Fixture {
  Fixture() { X << VectorXd::LinSpaced(60, 0, 59), groups; }

  VectorXd groups = VectorXd::LinSpaced(60, 0, 11.9).array().floor();
  MatrixXd X{60, 2};
  VectorXd y = VectorXd::LinSpaced(60, 0, 1);
  Witness::Findings findings;
  std::vector<Witness> candidates{{&findings}};
};

TEST_CASE_METHOD(Fixture, "Copies of a bootstrap row stay on one side of an inner split") {
  SECTION("A search in a bag") { static_cast<void>(fw::Bagging{fw::Tuned{candidates}, 3}.fit(X, y)); }
  SECTION("A search with a splitter of its own, in a resample") {
    static_cast<void>(fw::bias_variance(fw::Tuned{candidates, fw::GroupKFold{.groups = groups}}, X, y, {.rounds = 20}));
  }
  SECTION("A calibration round a search, in a bag") {
    const fw::SplitConformal calibrated{fw::Tuned{candidates}};
    static_cast<void>(fw::Bagging{calibrated, 3}.fit(X, y));
  }
  CHECK(findings.predictions > 100);
  CHECK(findings.copies == 0);
}

TEST_CASE_METHOD(Fixture, "A Tuned that names no splitter follows the outer groups") {
  const fw::Tuned tuned{candidates};
  SECTION("GroupKFold") { static_cast<void>(fw::cross_validate(tuned, X, y, fw::GroupKFold{.groups = groups})); }
  SECTION("Fewer groups than folds") {
    groups = (groups / 3).array().floor();
    X.col(1) = groups;
    static_cast<void>(fw::cross_validate(tuned, X, y, fw::GivenFolds{groups}));
  }
  SECTION("The refit of an outer search") {
    static_cast<void>(fw::grid_search(std::vector(1, tuned), X, y, fw::GroupKFold{.groups = groups}));
  }
  CHECK(findings.predictions > 200);
  CHECK(findings.shared_groups == 0);
}

TEST_CASE_METHOD(Fixture, "A Tuned that names no splitter follows the outer time order, with its gap") {
  static_cast<void>(fw::cross_validate(fw::Tuned{candidates}, X, y, fw::TimeSeriesSplit{.gap = 2}));
  CHECK(findings.predictions > 100);
  CHECK(findings.least_lead == 3);
}

TEST_CASE_METHOD(Fixture, "Under independent rows, a Tuned that names no splitter shuffles them") {
  static_cast<void>(fw::cross_validate(fw::Tuned{candidates}, X, y, fw::KFold{}));
  CHECK(findings.copies == 0);
  CHECK(findings.shared_groups > 200);
  check_rejects([&] { return fw::Tuned{candidates}.for_rows({0, 1, 2}).fit(X, y); }, {"3 rows", "60"});
}

TEST_CASE_METHOD(Fixture, "Inner time folds make do with the rows and the classes that they get") {
  CHECK(fw::cross_validate(fw::Tuned{candidates}, X, y, fw::TimeSeriesSplit{.gap = 6}).scores().size() == 5);
  CHECK(findings.least_lead >= 1);
  // The first outer fold trains on 40 rows, whose only positives are among the last five.
  for (Index i = 0; i < y.size(); ++i) y[i] = i >= 35 && i % 2 == 1 ? 1 : 0;
  const fw::Tuned tuned{.candidates = fw::AlphaCandidates{fw::LogisticRegression{}, 5},
                        .selection = fw::Selection::one_standard_error};
  CHECK(fw::cross_validate(tuned, X, y, fw::TimeSeriesSplit{.folds = 2, .test_size = 10}).left_out_folds().empty());
}

TEST_CASE_METHOD(Fixture, "Under outer groups, conformal estimators calibrate on whole groups") {
  const fw::GroupKFold outer{.groups = groups};
  SECTION("SplitConformal") { static_cast<void>(fw::cross_validate(fw::SplitConformal{candidates[0]}, X, y, outer)); }
  SECTION("CVPlus") { static_cast<void>(fw::cross_validate(fw::CVPlus{candidates[0]}, X, y, outer)); }
  CHECK(findings.predictions > 100);
  CHECK(findings.shared_groups == 0);
}

}  // namespace nested_splitter_test
