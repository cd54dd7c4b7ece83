#include <cstring>
#include <foldwise/foldwise.hpp>
#include <foldwise/io/json.hpp>

#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/problems.hpp"
#include "support/scratch_folder.hpp"
#include "support/test.hpp"

namespace json_test {

/// A step and a model with no default constructor.
class Multiple {
 public:
  explicit Multiple(double factor) : factor_(factor) {}
  [[nodiscard]] double factor() const { return factor_; }
  [[nodiscard]] Eigen::MatrixXd transform(const Eigen::MatrixXd& X) const { return factor_ * X; }
  [[nodiscard]] Eigen::VectorXd predict(const Eigen::MatrixXd& X) const { return transform(X).col(0); }

 private:
  double factor_;
};

}  // namespace json_test

template <>
struct nlohmann::adl_serializer<json_test::Multiple> {
  static void to_json(json& value, const json_test::Multiple& model) { value["factor"] = model.factor(); }
  static json_test::Multiple from_json(const json& value) {
    return json_test::Multiple(value.at("factor").get<double>());
  }
};

namespace json_test {

using Eigen::MatrixXd;
using Eigen::VectorXd;
using Json = nlohmann::json;
using support::check_rejects;
using support::vector_of;

using Regression = fw::PipelineModel<fw::Imputation, fw::PolynomialExpansion, fw::Standardization, fw::LinearModel>;

struct Annotated {
  fw::LinearModel model;
  Json note;
  NLOHMANN_DEFINE_TYPE_INTRUSIVE(Annotated, model, note)
};

struct Clustered {
  fw::KMeansModel clusters{MatrixXd::Zero(1, 1)};
  NLOHMANN_DEFINE_TYPE_INTRUSIVE(Clustered, clusters)
};

struct Shifted {
  double shift = 0;

  [[nodiscard]] MatrixXd transform(const MatrixXd& X) const { return X.array() - shift; }
  [[nodiscard]] static std::vector<std::string> feature_names(std::vector<std::string> names) {
    for (std::string& name : names) name += " - min";
    return names;
  }
  NLOHMANN_DEFINE_TYPE_INTRUSIVE(Shifted, shift)
};

struct Shift {
  [[nodiscard]] static Shifted fit(const MatrixXd& X) { return {X.minCoeff()}; }
};

std::string fixture(const std::string& name) { return FOLDWISE_TEST_FIXTURES "/models/" + name + ".json"; }
Json document(const std::string& name) { return Json::parse(std::ifstream(fixture(name))); }

MatrixXd two_rows(std::initializer_list<double> values) {
  MatrixXd matrix(2, std::ssize(values) / 2);
  for (fw::Index i = 0; i < matrix.size(); ++i) matrix(i / matrix.cols(), i % matrix.cols()) = values.begin()[i];
  return matrix;
}

/// The rows that the committed files are tried on.
MatrixXd rows() { return two_rows({1, 2, 3, 6}); }

bool same_bits(const MatrixXd& a, const MatrixXd& b) {
  const auto bytes = static_cast<std::size_t>(a.size()) * sizeof(double);
  return a.rows() == b.rows() && a.cols() == b.cols() && (bytes == 0 || std::memcmp(a.data(), b.data(), bytes) == 0);
}

template <class Model>
MatrixXd output(const Model& model, const MatrixXd& X) {
  if constexpr (requires { model.predict_interval(X); }) {
    return model.predict_interval(X, 0.75).upper;
  } else if constexpr (requires { model.predict_proba(X); }) {
    return model.predict_proba(X);
  } else if constexpr (requires { model.transform(X); }) {
    return model.transform(X);
  } else {
    return model.predict(X);
  }
}

struct File {
  support::ScratchFolder folder;
  std::filesystem::path path = folder / "model.json";

  [[nodiscard]] const std::filesystem::path& holding(const std::string& text) const {
    std::filesystem::remove(path);  // Some file systems flush a file that is overwritten.
    std::ofstream(path, std::ios::binary) << text;
    return path;
  }
  [[nodiscard]] std::string text() const { return folder.read("model.json"); }
};

template <class Model>
auto reloaded(const Model& model) {
  const File file;
  fw::save(file.path, model);
  return fw::load<Model>(file.path);
}

template <class Model>
void check_round_trip(const Model& model, const MatrixXd& X) {
  CHECK(same_bits(output(reloaded(model), X), output(model, X)));
}

struct Kind {
  std::string name;
  MatrixXd expected;
  MatrixXd (*run)(const std::filesystem::path&);
  void (*copy)(const std::filesystem::path& from, const std::filesystem::path& to);
};

template <class Model>
Kind kind(const char* name, std::initializer_list<double> expected) {
  using Path = std::filesystem::path;
  return {name, two_rows(expected), [](const Path& path) { return output(fw::load<Model>(path), rows()); },
          [](const Path& from, const Path& to) { fw::save(to, fw::load<Model>(from)); }};
}

std::vector<Kind> kinds() {
  const double e = std::exp(1.0);
  const double sum = 1 / e + 1 + e;
  const double p = 1 / (1 + e);
  // Most files hold f = 5 + 2 (a - 1) + (b - 2) / 2, which gives 5 and 11; g = 1 + 3 (b - 2); or the constant 4.
  return {
      kind<fw::LinearModel>("linear", {5, 11}),
      kind<fw::MultiLinearModel>("multi_linear", {5, 0, 11, 2}),
      kind<fw::LogisticModel>("logistic", {1 / e / sum, 1 / sum, e / sum, e / sum, 1 / sum, 1 / e / sum}),
      kind<fw::ConstrainedModel>("constrained", {4, 4}),
      kind<fw::DescentModel<fw::LinearModel>>("descent", {5, 11}),
      kind<fw::Imputation>("imputation", {1, 2, 3, 6}),
      kind<fw::Standardization>("standardization", {-2, 0, 2, 0}),
      kind<fw::PolynomialExpansion>("polynomial", {1, 2, 1, 2, 4, 3, 6, 9, 18, 36}),
      kind<fw::KMeansModel>("k_means", {1, std::sqrt(20.0), 5, 0}),
      kind<Regression>("pipeline", {1, 1 + 1 * 1 + 2 * 1 + 3 * 2}),
      kind<fw::SubsetModel<fw::LinearModel>>("subset", {1, 13}),
      kind<fw::SplitConformalModel<fw::LinearModel>>("split_conformal", {5 + 3, 11 + 3}),
      kind<fw::CVPlusModel<fw::LinearModel>>("cv_plus", {4 + 3, 11 + 2}),
      kind<fw::BaggingModel<fw::LinearModel>>("bagging", {(5 + 1) / 2.0, (11 + 13) / 2.0}),
      kind<fw::BaggingModel<fw::LinearModel>>("bagging_without_rows", {(5 + 1) / 2.0, (11 + 13) / 2.0}),
      kind<fw::BaggingModel<fw::LogisticModel>>("bagging_classifier",
                                                {(1 - p) / 2, p / 2 + 0.25, 0.25, p / 2, (1 - p) / 2 + 0.25, 0.25}),
      kind<Multiple>("custom", {3, 6, 9, 18}),
  };
}

TEST_CASE("The files of version 1 load, predict what their numbers say, and are written back but for out-of-bag rows") {
  const File file;
  for (const Kind& each : kinds()) {
    CAPTURE(each.name);
    CHECK(support::entrywise_error(each.run(fixture(each.name)), each.expected) < 1e-14);
    each.copy(fixture(each.name), file.path);
    CHECK(Json::parse(file.text()) == document(each.name == "bagging" ? "bagging_without_rows" : each.name));
  }
  CHECK(fw::load<fw::LinearModel>(fixture("linear")).intercept() == 2);
  CHECK(fw::load<fw::LogisticModel>(fixture("logistic")).predict(rows())[0] == 7);
  CHECK(fw::load<fw::ConstrainedModel>(fixture("constrained")).alpha() == support::infinity);
  CHECK(fw::load<fw::Imputation>(fixture("imputation")).transform(two_rows({1, support::not_a_number, 3, 6}))(0, 1) ==
        20);
}

TEST_CASE("Loaded models predict the same bits, with offsets and constant columns") {
  auto problem = support::make_problem();
  MatrixXd& X = problem.X;
  VectorXd& y = problem.y;
  VectorXd labels = y;
  for (fw::Index i = 0; i < X.rows(); ++i) {
    X(i, 0) += 1e9;
    X(i, 1) = 0.1;
    y[i] += 1e9;
    labels[i] = static_cast<double>(i % 3 - 1);
  }
  const fw::LinearModel ridge = fw::Ridge{}.fit(X, y);
  check_round_trip(ridge, X);
  check_round_trip(fw::Lasso{.alpha = 0.3}.fit(X, y), X);
  check_round_trip(fw::LogisticRegression{}.fit(X, labels), X);
  check_round_trip(fw::ConstrainedRidge{.radius = 0}.fit(X, y), X);
  check_round_trip(fw::KMeans{.clusters = 3}.fit(X), X);
  check_round_trip(fw::Bagging<fw::Ridge>{.bags = 3, .feature_fraction = 0.6}.fit(X, y), X);
  const fw::Standardization scaler = fw::StandardScaler{}.fit(X);
  check_round_trip(scaler, X);
  CHECK(same_bits(reloaded(scaler).inverse_transform(X), scaler.inverse_transform(X)));

  for (const int degree : {0, 1, 2}) {
    const Regression model =
        fw::Pipeline{fw::MeanImputer{}, fw::PolynomialFeatures{degree}, fw::StandardScaler{}, fw::Ridge{}}.fit(X, y);
    check_round_trip(model, X);
    const std::vector<double> sample(static_cast<std::size_t>(X.cols()), 0.3);
    CHECK(reloaded(model).predict_one(sample) == model.predict_one(sample));
  }

  const auto tuned = fw::Tuned<std::vector<fw::Ridge>>{{{.alpha = 0.1}, {.alpha = 1}}}.fit(scaler.transform(X), y);
  const File file;
  fw::save(file.path, tuned);
  CHECK(same_bits(fw::load<fw::LinearModel>(file.path).predict(X), tuned.predict(X)));
  check_round_trip(fw::PipelineModel(std::tuple(scaler, tuned)), X);
}

TEST_CASE("A saved bagging keeps its out-of-bag error but not the rows, and a file that has them loads whole") {
  using Model = fw::BaggingModel<fw::LinearModel>;
  const auto old = fw::load<Model>(fixture("bagging"));
  CHECK(old.out_of_bag().rows == std::vector<fw::Index>{0, 3});
  CHECK(same_bits(old.out_of_bag().predictions, vector_of({1, 2})));
  CHECK(old.out_of_bag_error() == 0.25);

  const fw::Index many = 2'000'000;
  const File file;
  fw::save(file.path, Model(old.members(), 2, {}, 1, {fw::detail::consecutive(many), MatrixXd::Zero(many, 1), 0}));
  CHECK(file.text().size() < 2000);
  const Model loaded = reloaded(fw::load<Model>(file.path));
  CHECK(loaded.out_of_bag_error() == 0);
  CHECK(loaded.out_of_bag().scored_rows == many);
  check_rejects([&] { return reloaded(Model(old.members(), 2)).out_of_bag_error(); }, {"no row was scored"});
}

TEST_CASE("Training labels are saved exactly when the file has room for them all") {
  using Steps = fw::PipelineModel<fw::KMeansModel, fw::KMeansModel>;
  const Eigen::VectorXi labels{{0, 9, 10, 99, 100}};
  const Steps model(
      {fw::KMeansModel(MatrixXd::Zero(101, 2), labels), fw::KMeansModel(MatrixXd::Ones(1, 101), labels.head(1))});
  const File file;
  fw::save(file.path, model);
  const std::string whole = file.text();
  CHECK(std::get<0>(fw::load<Steps>(file.path).steps()).labels() == labels);

  fw::detail::json::save_model(file.path, model, nullptr, std::ssize(whole));
  CHECK(file.text() == whole);
  fw::detail::json::save_model(file.path, model, nullptr, std::ssize(whole) - 1);
  Json expected = Json::parse(whole);
  for (Json& step : expected["model"]["steps"]) step["labels"] = Json::array();
  CHECK(Json::parse(file.text()) == expected);
  CHECK(Json(model)["steps"][0]["labels"].size() == 5);
}

TEST_CASE("Training labels inside a user's type are left out too if the file has no room") {
  const Clustered model{fw::KMeansModel(MatrixXd::Zero(11, 2), Eigen::VectorXi{{0, 9, 10}})};
  const File file;
  fw::save(file.path, model);
  const fw::Index size = std::ssize(file.text());
  fw::detail::json::save_model(file.path, model, nullptr, size);
  CHECK(fw::load<Clustered>(file.path).clusters.labels().size() == 3);
  fw::detail::json::save_model(file.path, model, nullptr, size - 1);
  CHECK(fw::load<Clustered>(file.path).clusters.labels().size() == 0);
}

TEST_CASE("A pipeline with a user's transformer is saved, and names its features") {
  const fw::Pipeline pipeline{Shift{}, fw::Ridge{}};
  const auto model = pipeline.fit(rows(), vector_of({1, 2}));
  const File file;
  fw::save(file.path, model);
  const auto loaded = fw::load<fw::ModelOf<decltype(pipeline)>>(file.path);
  CHECK(same_bits(loaded.predict(rows()), model.predict(rows())));
  CHECK(loaded.feature_names({"a", "b"}) == std::vector<std::string>{"a - min", "b - min"});
}

TEST_CASE("Every finite double keeps its bits") {
  using Limits = std::numeric_limits<double>;
  VectorXd values(3000);
  std::uint64_t bits = 1;
  for (double& value : values) {
    bits = bits * 6364136223846793005U + 1442695040888963407U;
    std::memcpy(&value, &bits, sizeof(value));
    if (!std::isfinite(value)) value = 0;
  }
  values.head(7) = vector_of({-0.0, Limits::denorm_min(), -1e-310, Limits::min(), Limits::max(), 0x1p63, 1e23});
  const fw::LinearModel loaded = reloaded(fw::LinearModel(values, -0.0));
  CHECK(same_bits(loaded.coefficients(), values));
  CHECK(std::signbit(loaded.intercept()));
  CHECK(reloaded(fw::LinearModel()).coefficients().size() == 0);
}

TEST_CASE("A user's type is saved as a step, as a member, and around a foldwise model") {
  const fw::LinearModel f(vector_of({2, 0.5}), 2);
  const fw::PipelineModel<Multiple, fw::LinearModel> inner({Multiple(2), f});
  const fw::PipelineModel nested(std::tuple(Multiple(3), inner));
  CHECK(same_bits(reloaded(nested).predict(rows()), vector_of({2 + 6 * 3, 2 + 6 * 9})));
  const fw::BaggingModel<Multiple> bag({{Multiple(2), {0}}, {Multiple(4), {1}}}, 2);
  CHECK(same_bits(reloaded(bag).predict(rows()), vector_of({(2 + 8) / 2.0, (6 + 24) / 2.0})));

  const Json note = {{"a \"key\"", {nullptr, "é", Json::object(), Json::array()}}, {"big", UINT64_MAX}};
  const Annotated loaded = reloaded(Annotated{f, note});
  CHECK(loaded.note == note);
  CHECK(same_bits(loaded.model.predict(rows()), vector_of({5, 11})));
  check_rejects([] { return fw::load<Annotated>(fixture("custom")); },
                {"model.value was refused", "'model' not found"});
}

TEST_CASE("A saved schema encodes a file with other columns and fewer levels") {
  const fw::Schema schema = fw::load_schema(fixture("schema"));
  const auto model = fw::load<fw::LogisticModel>(fixture("schema"));
  std::istringstream text("origin,id,weight\nUSA,a,4\nUSA,b,6\n");  // The log odds are weight - 5.
  CHECK(schema.class_names(model.predict(fw::read_csv(text).matrix(schema))) == std::vector<std::string>{"no", "yes"});

  const File file;
  const fw::Schema odd{
      {{"\"a\"\\\n"}, {"größe 日本 🙂", {"", std::string("\0", 1)}}}, {"null", {"1", "true"}}, {"-999"}};
  fw::save(file.path, model, odd);
  CHECK(fw::load_schema(file.path) == odd);
  check_rejects([] { return fw::load_schema(fixture("linear")); }, {"load_schema: ", "linear.json", "has no schema"});
}

TEST_CASE("What would not load is not saved, and the old file stays") {
  const File file;
  const fw::LinearModel f(vector_of({2, 0.5}), 2);
  fw::save(file.path, f);
  const std::string before = file.text();
  const auto refuses = [&](std::initializer_list<std::string> fragments, const auto&... arguments) {
    check_rejects([&] { fw::save(file.path, arguments...); }, fragments);
    CHECK(file.text() == before);
  };
  refuses({"save: ", "model.json", "model.coefficients[0][1] is nan"},
          fw::LinearModel(vector_of({1, support::not_a_number}), 0));
  refuses({"model.value.factor is inf"}, Multiple(support::infinity));
  refuses({"model.value.note is a binary value"}, Annotated{f, Json::binary({1})});
  refuses({"model.value.note[\"", "not valid UTF-8"}, Annotated{f, {{"\xFF", 1}}});
  refuses({"nested more than 100 deep"}, Annotated{f, Json::parse(std::string(98, '[') + std::string(98, ']'))});
  CHECK_NOTHROW(reloaded(Annotated{f, Json::parse(std::string(97, '[') + std::string(97, ']'))}));
  refuses({"schema.features[1].name is not valid UTF-8"}, f, fw::Schema{{{"a"}, {"gr\xF6n"}}});
  refuses({"model takes 2 columns, but gets 3 from the schema"}, f, fw::Schema{{{"a"}, {"b", {"x", "y"}}}});
  refuses({"schema.features[0].levels has \"x\" twice"}, f, fw::Schema{{{"b", {"x", "x"}}}});
  refuses({"the class -1", "labels 0 to 1"}, fw::load<fw::LogisticModel>(fixture("logistic")),
          fw::Schema{{{"a"}, {"b"}}, {"y", {"no", "yes"}}});
  CHECK_THROWS_AS(fw::save(file.folder / "absent/model.json", f), std::system_error);
  CHECK(file.folder.entries() == 1);
}

TEST_CASE("A file that is not a whole model of this version is refused") {
  const File file;
  const auto refuses = [&](const std::string& text, const std::string& fragment) {
    check_rejects([&] { return fw::load<Regression>(file.holding(text)); }, {"load: " + file.path.string(), fragment});
  };
  const std::string whole = document("pipeline").dump();
  for (std::size_t length = 1; length < whole.size(); ++length) refuses(whole.substr(0, length), "is truncated");
  refuses("", "is empty");
  refuses("{\n\"model\": {\"steps\": [1,", "line 2, in model.steps");
  refuses(whole + "x", "not JSON");
  refuses(whole + '\0', "is null");
  refuses("a,b\n1,2\n", "line 1: this is not JSON");
  refuses("[1]", "not a saved model");
  refuses(R"({"format": "foldwise", "version": 2})", "has version 2, but this foldwise reads up to 1");
  refuses(R"({"model": {"kind": 1, "kind": 2}})", "model has the key \"kind\" twice");
  refuses(R"({"model": [1e999]})", "in model: \"1e999\" is too large");
  refuses("{\"model\": \"\xFF\"}", "UTF-8");
  refuses(std::string(1'000'000, '['), "nested more than 100 deep");
  CHECK_NOTHROW(fw::load<Regression>(file.holding("\xEF\xBB\xBF" + whole + "\r\n")));

  std::filesystem::resize_file(file.path, fw::ModelFile::most_bytes + 1);
  check_rejects([&] { return fw::load_schema(file.path); }, {"longer than the limit of 268435456 bytes"});
  check_rejects([&] { return fw::load_schema(file.folder / "absent"); }, {"absent", "cannot be read"});
  check_rejects([&] { return fw::load_schema(file.folder / "."); }, {"cannot be read"});
  check_rejects([] { return fw::load_schema(""); }, {"the path is empty"});
}

TEST_CASE("Parts that do not fit the type or each other are refused, with their place") {
  const File file;
  const std::vector<Kind> all = kinds();
  const auto refuses = [&](const std::string& name, const std::string& pointer, const char* value,
                           const std::string& fragment) {
    Json changed = document(name);
    changed[Json::json_pointer("/model" + pointer)] = Json::parse(value);
    const Kind& each = *std::find_if(all.begin(), all.end(), [&](const Kind& other) { return other.name == name; });
    check_rejects([&] { return each.run(file.holding(changed.dump())); }, {file.path.string(), fragment});
  };
  refuses("linear", "/kind", "\"logistic\"", R"(model is of kind "logistic", but the type asked for is "linear")");
  refuses("linear", "/centre/1", "null", "model.centre[1] is null; it must be a number");
  refuses("linear", "/centre", "[1]", "model.coefficients[0] has length 2; it needs 1");
  refuses("multi_linear", "/coefficients/1", "[]", "model.coefficients[1] has length 0; it needs 2");
  refuses("logistic", "/classes", "[1, 2]", "model.coefficients has length 3; it needs 1");
  refuses("logistic", "/classes", "[1, 3, 2]", "must ascend");
  refuses("standardization", "/deviation", "[1]", "deviation has 1 values but mean has 2");
  refuses("standardization", "/deviation/0", "1e-320", "inverse overflows");
  refuses("pipeline", "/steps/4", "{}", "model.steps has length 5; it needs 4");
  refuses("pipeline", "/steps/0", R"({"kind": "imputation"})", "model.steps[0] has no \"mean\"");
  refuses("pipeline", "/steps/1/interaction_only", "false", "model.steps[2] takes 3 columns, but gets 5");
  refuses("polynomial", "/degree", "4294967298",
          "model.degree is 4294967298; it must be a whole number from 0 to 1000");
  refuses("polynomial", "/inputs", "2000", "the limit is 1000000");
  refuses("polynomial", "", R"({"kind": "polynomial", "inputs": 1e15, "degree": 1, "interaction_only": false})",
          "limit of 20000000 polynomial columns");
  refuses("subset", "/features", "[0, 1]", "model.model takes 1 columns, but gets 2 from features");
  refuses("cv_plus", "/folds/1/residuals/0", "-1", "residuals[1](0) is -1");
  refuses("bagging", "/members/1/features", "[2]", "stay below 2");
  refuses("bagging", "/out_of_bag/scored_rows", "1", "out_of_bag.scored_rows is 1; it must be at least 2");
  refuses("bagging_classifier", "/members/0/classes", "[0, 2]", "model.members[0].classes differs");

  Json twice = document("pipeline");  // Each expansion alone is within the limit.
  Json& steps = twice["model"]["steps"];
  steps = Json::array({steps[1], steps[1]});
  steps[1].update({{"inputs", fw::ModelFile::most_polynomial_columns}, {"degree", 1}});
  using Expansions = fw::PipelineModel<fw::PolynomialExpansion, fw::PolynomialExpansion>;
  check_rejects([&] { return fw::load<Expansions>(file.holding(twice.dump())); }, {"steps[1]", "polynomial columns"});
}

void list_places(const Json& value, const Json::json_pointer& place, std::vector<Json::json_pointer>& places) {
  places.push_back(place);
  if (!value.is_structured()) return;
  for (const auto& item : value.items()) list_places(item.value(), place / item.key(), places);
}

TEST_CASE("A file with any one value changed is refused or gives a model that can be used") {
  const File file;
  const Json replacements = Json::parse(R"([null, "x", -1, 0, 1000, 9e15, 1e308, [], [[]], [0], [0, 1, 2, 3]])");
  int used = 0;
  int refused = 0;
  for (const Kind& each : kinds()) {
    const Json original = document(each.name);
    std::vector<Json::json_pointer> places;
    list_places(original["model"], Json::json_pointer("/model"), places);
    for (const Json::json_pointer& place : places) {
      for (const Json& replacement : replacements) {
        Json changed = original;
        changed[place] = replacement;
        try {
          used += each.run(file.holding(changed.dump())).rows() == 2 ? 1 : 0;
        } catch (const fw::InvalidArgument&) {
          ++refused;
        }
      }
    }
  }
  CHECK(used > 0);
  CHECK(refused > used);
}

}  // namespace json_test
