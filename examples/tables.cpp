// From a CSV file with gaps and a category to a tuned, drawn and saved model.
#include <foldwise/foldwise.hpp>
#include <foldwise/io/json.hpp>
#include <iostream>

namespace fw = foldwise;

int main() {
  const fw::Table cars = fw::read_csv(FOLDWISE_EXAMPLE_DATA "/auto_mpg.csv");
  const fw::Schema schema = cars.schema({"horsepower", "weight", "year", "origin"}, "mpg").coded();
  const Eigen::MatrixXd X = cars.matrix(schema, fw::Missing::keep);  // a gap is NaN, and origin is a code
  const Eigen::VectorXd y = cars.vector(schema);

  // Each fold gets its own means, knots and levels.
  const fw::Pipeline splines{
      fw::ColumnTransformer{fw::On{schema.columns({"horsepower", "weight"}), fw::MeanImputer{}, fw::SplineFeatures{}},
                            fw::On{schema.category_columns(), fw::OneHotEncoder{}}},
      fw::Ridge{}};
  const auto search = fw::grid_search(fw::AlphaCandidates{splines}, X, y, fw::KFold{});
  std::cout << "Ridge takes " << search.best_model().feature_names(schema).size() << " features.\n"
            << "Ridge: error " << search.best_score() << '\n';

  // This model chooses how smooth each curve is by itself.
  const fw::AdditiveModel additive{.columns = schema.features};
  std::cout << "Additive model: error " << fw::cross_validate(additive, X, y, fw::KFold{}).mean() << '\n';
  const auto model = additive.fit(X, y);
  std::cout << model;
  fw::write_svg("mpg_terms.svg", model, {.title = "What moves a car's miles per gallon"});
  fw::save("mpg.json", model, schema);

  // A service needs neither the model's type nor the order of the columns.
  const Eigen::MatrixXd first_car = cars.take_rows({0}).matrix(fw::load_schema("mpg.json"), fw::Missing::keep);
  std::cout << "The first car: " << fw::load<fw::AnyModel>("mpg.json").predict(first_car) << " mpg\n";
}
