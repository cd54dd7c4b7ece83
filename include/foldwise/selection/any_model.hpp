#pragma once

#include <foldwise/detail/data/source_of.hpp>
#include <foldwise/detail/fitting/protocol.hpp>
#include <optional>

namespace foldwise {

/// What `AnyEstimator` fits: a model of any type. Copies share it.
class AnyModel {
 public:
  static constexpr bool accepts_missing = true;

  /// `classes` are those of its probabilities, if it gives any.
  template <class Model>
    requires(!std::same_as<Model, AnyModel>) && Predictor<Model>
  explicit AnyModel(Model model, Eigen::VectorXi classes = {})
      : held_(std::make_shared<const Holder<Model>>(std::move(model))), classes_(std::move(classes)) {}

  /// Labels come as doubles too.
  template <DenseData X>
  [[nodiscard]] Eigen::VectorXd predict(const X& x) const {
    return held_->predict(detail::as_features(x));
  }
  /// Throws if the model has none.
  template <DenseData X>
  [[nodiscard]] Eigen::MatrixXd predict_proba(const X& x) const {
    return held_->predict_proba(detail::as_features(x));
  }
  [[nodiscard]] Eigen::VectorXi classes() const { return classes_; }

  /// A copy of the model, if it is of this type.
  template <class Model>
  [[nodiscard]] std::optional<Model> as() const {
    const auto* holder = dynamic_cast<const Holder<Model>*>(held_.get());
    return holder != nullptr ? std::optional(holder->model) : std::nullopt;
  }

 private:
  struct Interface {
    virtual ~Interface() = default;
    [[nodiscard]] virtual Eigen::VectorXd predict(const Eigen::MatrixXd& x) const = 0;
    [[nodiscard]] virtual Eigen::MatrixXd predict_proba(const Eigen::MatrixXd& x) const = 0;
  };

  template <class Model>
  struct Holder final : Interface {
    explicit Holder(Model given) : model(std::move(given)) {}

    [[nodiscard]] Eigen::VectorXd predict(const Eigen::MatrixXd& x) const override {
      check("AnyModel::predict", x);
      return detail::as_targets(model.predict(x));
    }

    [[nodiscard]] Eigen::MatrixXd predict_proba([[maybe_unused]] const Eigen::MatrixXd& x) const override {
      constexpr const char* caller = "AnyModel::predict_proba";
      if constexpr (detail::GivesProbabilities<Model>) {
        check(caller, x);
        return detail::as_targets(model.predict_proba(x));
      } else {
        detail::reject(caller, "the model has no predict_proba(X)");
      }
    }

    static void check([[maybe_unused]] std::string_view caller, [[maybe_unused]] const Eigen::MatrixXd& x) {
      if constexpr (!detail::AcceptsMissing<Model> && !OptsIn<Model>) detail::source_of(x)->check(caller);
    }

    Model model;
  };

  std::shared_ptr<const Interface> held_;
  Eigen::VectorXi classes_;
};

}  // namespace foldwise
