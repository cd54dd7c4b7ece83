#pragma once

#include <foldwise/detail/json/codec.hpp>
#include <foldwise/preprocessing/kmeans.hpp>
#include <foldwise/preprocessing/mean_imputer.hpp>
#include <foldwise/preprocessing/polynomial_features.hpp>
#include <foldwise/preprocessing/standard_scaler.hpp>

// Fitted transformers.
namespace foldwise::detail::json {

template <>
struct Codec<Imputation> {
  static constexpr const char* kind = "imputation";

  static Json write(const Imputation& step) {
    Json object = {{"mean", array_of(step.means())}};
    if (!step.indicated().empty()) object["indicated"] = step.indicated();
    return object;
  }

  static Imputation read(const Node& node) {
    return node.make<Imputation>(node.member("mean").vector(),
                                 node.value().contains("indicated") ? node.member("indicated").integers() : Indices());
  }
};

template <>
struct Codec<Standardization> {
  static constexpr const char* kind = "standardization";

  static Json write(const Standardization& step) {
    VectorXd deviation = step.scale();
    for (Index j = 0; j < step.inputs(); ++j) {
      if (step.affine_map().scale[j] == 0) deviation[j] = 0;
    }
    return {{"mean", array_of(step.mean())}, {"deviation", array_of(deviation)}};
  }

  static Standardization read(const Node& node) {
    return node.make<Standardization>(node.member("mean").vector(), node.member("deviation").vector());
  }
};

template <>
struct Codec<PolynomialExpansion> {
  static constexpr const char* kind = "polynomial";

  static Json write(const PolynomialExpansion& step) {
    return {{"inputs", step.inputs()},
            {"degree", step.monomials()->degree()},
            {"interaction_only", step.monomials()->distinct_factors()}};
  }

  static PolynomialExpansion read(const Node& node) {
    const Index inputs = node.member("inputs").integer();
    const Index degree = node.member("degree").integer(0, Monomials::most_degree);
    const bool distinct = node.member("interaction_only").boolean();
    Index& total = node.context().polynomial_columns;
    const double columns = Monomials::count(inputs, degree, distinct);
    if (!(to_double(total) + columns <= ModelFile::most_polynomial_columns)) {
      node.fail(" has degree ", degree, " on ", inputs, " inputs, which takes the file past the limit of ",
                ModelFile::most_polynomial_columns, " polynomial columns");
    }
    PolynomialExpansion step(
        node.checked([&] { return std::make_shared<Monomials>("PolynomialExpansion", inputs, degree, distinct); }));
    total += step.columns();
    return step;
  }
};

template <>
struct Codec<KMeansModel> {
  static constexpr const char* kind = "k_means";

  static Json write(const KMeansModel& model, TrainingLabels& labels) {
    return {{"centroids", rows_of(model.centroids())},
            {"labels", labels.write(model.labels())},
            {"inertia", model.inertia()},
            {"iterations", model.iterations()},
            {"converged", model.converged()}};
  }

  static KMeansModel read(const Node& node) {
    return node.make<KMeansModel>(node.member("centroids").matrix(), node.member("labels").labels(),
                                  node.member("inertia").number(), node.member("iterations").integer(),
                                  node.member("converged").boolean());
  }
};

}  // namespace foldwise::detail::json
