#pragma once

#include <foldwise/detail/search/candidate_path.hpp>
#include <foldwise/detail/search/refits.hpp>
#include <foldwise/selection/any_model.hpp>
#include <typeinfo>

namespace foldwise {

/// An estimator of any type, for dense features and one target, so that different kinds can compete in one search.
/// Linear ones keep their fast paths there, and share one pass over the data.
class AnyEstimator {
 public:
  using fast_paths_of = AnyEstimator;
  static constexpr bool accepts_missing = true;
  static constexpr bool hides_chains = true;

  /// A search's table shows `name`.
  template <class E>
    requires(!std::same_as<E, AnyEstimator>) && Estimator<E>
  AnyEstimator(E estimator, std::string name = "")
      : held_(std::make_shared<const Holder<E>>(std::move(estimator))),
        name_(std::move(name)),
        takes_missing_(detail::AcceptsMissing<E>) {}

  template <DenseData X, VectorData Y>
  [[nodiscard]] AnyModel fit(const X& x, const Y& y) const {
    return fit_in({}, x, y);
  }
  template <DenseData X, VectorData Y>
  [[nodiscard]] AnyModel fit(const X& x, const Y& y, const Numbers& weights) const {
    return fit_in({.weights = &weights}, x, y);
  }

  [[nodiscard]] std::string name() const { return name_; }
  [[nodiscard]] bool predicts_labels() const { return held_->predicts_labels(); }
  [[nodiscard]] bool gives_probabilities() const { return held_->gives_probabilities(); }
  [[nodiscard]] bool takes_missing() const { return takes_missing_; }
  /// Only estimators of one type can be compared.
  [[nodiscard]] bool simpler_than(const AnyEstimator& other) const { return held_->simpler_than(*other.held_); }

  [[nodiscard]] AnyEstimator for_rows(const RowSelection& rows) const {
    AnyEstimator result = *this;
    if (auto cut = held_->for_rows(rows)) result.held_ = std::move(cut);
    return result;
  }

  /// A copy of the estimator, if it is of this type.
  template <class E>
  [[nodiscard]] std::optional<E> as() const {
    const auto* holder = dynamic_cast<const Holder<E>*>(held_.get());
    return holder != nullptr ? std::optional(holder->estimator) : std::nullopt;
  }

  /// For a search: the paths of those candidates that are thread-safe linear chains and give what is needed.
  static std::vector<detail::CandidatePath> linear_paths(const detail::Dataset& data,
                                                         const std::vector<AnyEstimator>& candidates,
                                                         bool for_probabilities);

  template <DenseData X, VectorData Y>
  [[nodiscard]] AnyModel fit_in(const detail::FitContext& context, const X& x, const Y& y) const {
    return held_->fit(detail::as_features(x), detail::as_targets(y), context);
  }

 private:
  struct Interface {
    virtual ~Interface() = default;
    [[nodiscard]] const std::type_info& type() const { return typeid(*this); }
    [[nodiscard]] virtual AnyModel fit(const Eigen::MatrixXd& x, const Eigen::VectorXd& y,
                                       const detail::FitContext& context) const = 0;
    [[nodiscard]] virtual bool predicts_labels() const = 0;
    [[nodiscard]] virtual bool gives_probabilities() const = 0;
    [[nodiscard]] virtual bool simpler_than(const Interface& other) const = 0;
    /// Null if the estimator holds no data per row.
    [[nodiscard]] virtual std::shared_ptr<const Interface> for_rows(const RowSelection& rows) const = 0;
    /// The candidates with these `numbers` are all of this type.
    [[nodiscard]] virtual std::vector<detail::CandidatePath> paths(const detail::Dataset& data,
                                                                   const std::vector<AnyEstimator>& candidates,
                                                                   detail::IndexSpan numbers,
                                                                   bool for_probabilities) const = 0;
  };

  template <class E>
  struct Holder final : Interface {
    explicit Holder(E given) : estimator(std::move(given)) {}

    [[nodiscard]] AnyModel fit(const Eigen::MatrixXd& x, const Eigen::VectorXd& y,
                               const detail::FitContext& context) const override {
      using namespace detail;
      constexpr const char* caller = "AnyEstimator::fit";
      checked_dataset(caller, *source_of(x), y, context, AcceptsMissing<E>).check_features();
      ModelOf<E> model = fit_estimator(caller, estimator, x, y, context);
      Eigen::VectorXi classes;
      if constexpr (GivesProbabilities<ModelOf<E>>) classes = classes_of(caller, model, y).vector();
      return AnyModel(std::move(model), std::move(classes));
    }

    [[nodiscard]] bool predicts_labels() const override { return detail::predicts_labels(estimator); }
    [[nodiscard]] bool gives_probabilities() const override { return detail::gives_probabilities(estimator); }

    [[nodiscard]] bool simpler_than(const Interface& other) const override {
      return other.type() == type() && detail::simpler(estimator, static_cast<const Holder&>(other).estimator);
    }

    [[nodiscard]] std::shared_ptr<const Interface> for_rows(const RowSelection& rows) const override {
      return detail::HoldsRowData<E> ? std::make_shared<const Holder>(detail::for_rows(estimator, rows)) : nullptr;
    }

    [[nodiscard]] std::vector<detail::CandidatePath> paths([[maybe_unused]] const detail::Dataset& data,
                                                           [[maybe_unused]] const std::vector<AnyEstimator>& candidates,
                                                           [[maybe_unused]] detail::IndexSpan numbers,
                                                           [[maybe_unused]] bool for_probabilities) const override {
      using namespace detail;
      if constexpr (Chain<StepsOf<E>>::is_linear && ThreadSafe<E>) {
        if (for_probabilities && !GivesProbabilities<ModelOf<E>>) return {};
        std::vector<StepsOf<E>> chains;
        for (const Index c : numbers)
          chains.push_back(steps_of(static_cast<const Holder&>(*at(candidates, c).held_).estimator));
        return paths_of(data, std::move(chains), numbers);
      } else {
        return {};
      }
    }

    E estimator;
  };

  std::shared_ptr<const Interface> held_;
  std::string name_;
  bool takes_missing_;
};

}  // namespace foldwise

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/search/any_estimator.ipp>
#endif
