#include <foldwise/foldwise.hpp>
#include <foldwise/io/json.hpp>

#include "support/errors.hpp"
#include "support/refits.hpp"
#include "support/scratch_folder.hpp"
#include "support/tables.hpp"
#include "support/test.hpp"

namespace json_tables_test {

using namespace support;

std::string fixture(const std::string& name) { return FOLDWISE_TEST_FIXTURES "/models/" + name + ".json"; }

TEST_CASE("The fixtures of a table's models open") {
  // The pipeline is 1 + 10 (level 3) + 20 (a gap) + 30 (any other level) + the hat function that peaks at 2.
  MatrixXd X(3, 3);
  X << 3, 1, not_a_number, not_a_number, not_a_number, 0, 8, 3, 0;
  CHECK(relative_error(fw::load<fw::AnyModel>(fixture("column_transformer")).predict(X), vector_of({11.5, 22, 31.5})) <
        1e-15);
  // The model is 1 + 6 (x - 1) / 2 + 5 (level 1).
  const auto additive = fw::load<fw::ModelOf<fw::AdditiveModel>>(fixture("additive"));
  MatrixXd rows(2, 2);
  rows << 2, 1, not_a_number, 0;
  CHECK(relative_error(additive.predict(rows), vector_of({9, 1})) < 1e-15);
  CHECK(fw::load_schema(fixture("additive")).is_coded);
}

template <class Model>
void check_round_trip(const Model& model, const MatrixXd& X) {
  const ScratchFolder folder;
  fw::save(folder / "model.json", model);
  const VectorXd expected = model.predict(X).template cast<double>();
  CHECK(identical(fw::load<Model>(folder / "model.json").predict(X).template cast<double>(), expected));
  CHECK(identical(fw::load<fw::AnyModel>(folder / "model.json").predict(X), expected));
}

TEST_CASE("A table's models load by their type, or without it") {
  const Problem table = make_table();
  const fw::ColumnTransformer columns{fw::On{{0, 1}, fw::MeanImputer{true}, fw::SplineFeatures{}},
                                      fw::On{{3, 4}, fw::OneHotEncoder{true, 3}}};
  check_round_trip(fw::Pipeline{columns, fw::StandardScaler{}, fw::Ridge{}}.fit(table.X, table.y), table.X);
  check_round_trip(fw::AdditiveModel{.categories = {3, 4}}.fit(table.X, table.y), table.X);
  check_round_trip(fw::AdditiveClassifier{.categories = {3, 4}}.fit(table.X, (table.y.array() > 1).cast<double>()),
                   table.X);
}

template <class Model>
void check_loads_untyped(const std::string& name) {
  CAPTURE(name);
  const MatrixXd X = Random(1).noise(4, 2);
  CHECK(relative_error(fw::load<fw::AnyModel>(fixture(name)).predict(X),
                       fw::load<Model>(fixture(name)).predict(X).template cast<double>()) < 1e-14);
}

TEST_CASE("Models that hold others load without their type") {
  check_loads_untyped<fw::ConstrainedModel>("constrained");
  check_loads_untyped<fw::SubsetModel<fw::LinearModel>>("subset");
  check_loads_untyped<fw::BaggingModel<fw::LinearModel>>("bagging");
  check_loads_untyped<fw::BaggingModel<fw::LogisticModel>>("bagging_classifier");
  check_loads_untyped<fw::CVPlusModel<fw::LinearModel>>("cv_plus");
  check_loads_untyped<fw::KMeansModel>("k_means");
  check_rejects([] { return fw::load<fw::AnyModel>(fixture("custom")); }, {"\"custom\"", "by its own type"});
}

}  // namespace json_tables_test
