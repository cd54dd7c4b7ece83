#pragma once

#include <foldwise/detail/ensemble/ballots.hpp>
#include <foldwise/detail/json/codec.hpp>
#include <foldwise/linear/constrained.hpp>
#include <foldwise/linear/gradient_descent.hpp>

// Linear and logistic models. Their centres and levels are kept, since intercepts alone lose digits to offsets.
namespace foldwise::detail::json {

inline Json write_fits(const LinearFits& fits) {
  return {{"centre", array_of(fits.centre)},
          {"coefficients", rows_of(view(fits.coefficients).transposed())},
          {"levels", array_of(fits.levels)},
          {"intercepts", array_of(fits.intercepts)}};
}

inline LinearFits read_fits(const Node& node) {
  const Node rows = node.member("coefficients");
  if (rows.size() == 0) rows.fail(" is empty; it needs at least one row");
  rows.element(0).check_size(node.member("centre").size(), "value of centre");
  for (const char* key : {"levels", "intercepts"}) node.member(key).check_size(rows.size(), "row of coefficients");
  const MatrixXd by_rows = rows.matrix();
  LinearFits fits(to_matrix(view(by_rows).transposed()), node.member("intercepts").vector());
  fits.centre = node.member("centre").vector();
  fits.levels = node.member("levels").vector();
  return fits;
}

template <>
struct Codec<LinearModel> {
  static constexpr const char* kind = "linear";

  static Json write(const LinearModel& model) { return write_fits(model.fits()); }

  static LinearModel read(const Node& node) {
    node.member("coefficients").check_size(1, "target");
    return {read_fits(node), node.member("centre").size()};
  }
};

template <>
struct Codec<MultiLinearModel> {
  static constexpr const char* kind = "multi_linear";

  static Json write(const MultiLinearModel& model) { return write_fits(model.fits()); }
  static MultiLinearModel read(const Node& node) { return {read_fits(node), node.member("centre").size()}; }
};

template <>
struct Codec<LogisticModel> {
  static constexpr const char* kind = "logistic";

  static Json write(const LogisticModel& model) {
    Json object = write_fits(model.fits());
    object["classes"] = array_of(model.classes());
    return object;
  }

  static LogisticModel read(const Node& node) {
    const Node classes = node.member("classes");
    if (classes.size() < 2) classes.fail(" has length ", classes.size(), "; it needs at least 2");
    const bool is_binary = classes.size() == 2;
    node.member("coefficients").check_size(is_binary ? 1 : classes.size(), is_binary ? "pair of classes" : "class");
    LinearFits fits = read_fits(node);
    const Eigen::VectorXi labels = classes.labels();
    fits.classes = node.checked([&] { return classes_from("LogisticModel", "classes", labels); });
    return {std::move(fits), node.member("centre").size()};
  }
};

template <>
struct Codec<ConstrainedModel> {
  static constexpr const char* kind = "constrained";

  static Json write(const ConstrainedModel& model, TrainingLabels& labels) {
    return {{"model", write_model<LinearModel>(model, labels)},
            {"alpha", is_infinite(model.alpha()) ? Json("infinity") : Json(model.alpha())}};
  }

  static ConstrainedModel read(const Node& node) {
    const Node alpha = node.member("alpha");
    return node.make<ConstrainedModel>(read_model<LinearModel>(node.member("model")),
                                       alpha.value() == "infinity" ? infinity : alpha.number());
  }
};

template <class Plain>
struct Codec<DescentModel<Plain>> {
  static constexpr const char* kind = "descent";

  static Json write(const DescentModel<Plain>& model, TrainingLabels& labels) {
    return {{"model", json::write_model<Plain>(model, labels)},
            {"loss_history", array_of(model.loss_history())},
            {"learning_rate", model.learning_rate()}};
  }

  static DescentModel<Plain> read(const Node& node) {
    return node.make<DescentModel<Plain>>(read_model<Plain>(node.member("model")), node.member("loss_history").vector(),
                                          node.member("learning_rate").number());
  }
};

}  // namespace foldwise::detail::json
