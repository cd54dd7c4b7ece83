#pragma once

#include <foldwise/detail/base/parallel_for.hpp>
#include <foldwise/detail/ensemble/bootstrap.hpp>
#include <foldwise/ensemble/bagging_model.hpp>

namespace foldwise {
namespace detail {}  // namespace detail

/// Fits an estimator on each of several bootstrap samples, and averages the models or lets them vote. That lowers the
/// variance of an unstable estimator, such as a tree.
template <Estimator E>
struct Bagging {
  static constexpr Index most_bags = 1'000'000;

  E estimator = {};
  Index bags = 100;
  /// The draws, with replacement, as a share of the rows.
  double sample_fraction = 1;
  /// The share of the features that each member sees, drawn without replacement.
  double feature_fraction = 1;
  /// Whether to score each row with the members that did not see it.
  bool out_of_bag = true;
  std::uint64_t seed = 0;

  using fast_paths_of = Bagging;
  static constexpr bool samples_rows = true;
  static constexpr bool thread_safe = detail::ThreadSafe<E>;
  static constexpr bool accepts_sparse = detail::AcceptsSparse<E>;
  static constexpr bool accepts_missing = detail::AcceptsMissing<E>;
  static constexpr bool accepts_multiple_targets =
      detail::AcceptsTargets<E, Eigen::MatrixXd> && !detail::Classifies<ModelOf<E>>;

  template <FeatureData X, DenseData Y>
    requires detail::AcceptsFeatures<Bagging, X> && detail::AcceptsTargets<Bagging, Y>
  [[nodiscard]] auto fit(const X& x, const Y& y) const {
    return fit_in({}, x, y);
  }

  template <FeatureData X, DenseData Y>
    requires detail::AcceptsFeatures<Bagging, X> && detail::AcceptsTargets<Bagging, Y> &&
             detail::FitsWithWeights<E, detail::FeaturesOf<X>, detail::TargetsOf<Y>>
  [[nodiscard]] auto fit(const X& x, const Y& y, const Numbers& weights) const {
    return fit_in({.weights = &weights}, x, y);
  }

  /// The simpler estimator, then fewer features, then fewer bags.
  [[nodiscard]] bool simpler_than(const Bagging& other) const {
    if (detail::simpler(estimator, other.estimator)) return true;
    if (detail::simpler(other.estimator, estimator)) return false;
    return feature_fraction != other.feature_fraction ? feature_fraction < other.feature_fraction : bags < other.bags;
  }

  [[nodiscard]] Bagging for_rows(const RowSelection& rows) const
    requires detail::HoldsRowData<E>
  {
    return {estimator.for_rows(rows), bags, sample_fraction, feature_fraction, out_of_bag, seed};
  }

  friend bool operator==(const Bagging&, const Bagging&) = default;

  template <FeatureData X, DenseData Y>
  [[nodiscard]] auto fit_in(const detail::FitContext& context, const X& x, const Y& y) const {
    return fit_bags(x, detail::as_targets(y), context);
  }

 private:
  static constexpr const char* caller = "Bagging::fit";

  template <class X, class Y>
  [[nodiscard]] auto fit_bags(const X& x, const Y& y, const detail::FitContext& context) const {
    using namespace detail;
    static_assert(!TellsItsKind<E>,
                  "foldwise: Bagging must know whether to average or vote; put it inside the AnyEstimator");
    using Model = ModelOf<E, FeaturesOf<X>, Y>;
    using Member = typename BaggingModel<Model>::Member;
    if (bags < 1 || bags > most_bags) reject(caller, "bags is ", bags, "; it must be from 1 to ", most_bags);
    check_fraction(caller, "sample_fraction", sample_fraction);
    check_fraction(caller, "feature_fraction", feature_fraction);
    const auto source = source_of(x);
    const Dataset data = checked_dataset(caller, *source, y, context, accepts_missing);
    data.check_features();
    const Bootstrap bootstrap(data, sample_fraction);
    Classes classes;
    if constexpr (Classifies<Model>) {
      for (const Index row : bootstrap.rows()) classes.include(caller, "y", row, y(row, 0));
    }

    // A bag's seed does not depend on how many follow it. What a user's fit costs is guessed from the size of X.
    std::vector<std::uint64_t> seeds(to_size(bags));
    std::generate(seeds.begin(), seeds.end(), [random = Random(seed)]() mutable { return random.next(); });
    const double nanoseconds = 20 * to_double(bags) * (to_double(x.rows()) * to_double(x.cols()) + 200);
    const Index threads = std::min(thread_safe ? threads_for(bags, nanoseconds) : 1, copies_within_memory(data));
    struct Outcome {
      Member member;
      Indices left_out;
      MatrixXd ballot = {};
    };
    std::vector<std::optional<Outcome>> latest(to_size(threads));
    std::vector<Member> members;
    BallotBox box(out_of_bag ? x.rows() : 0, Classifies<Model> ? classes.size() : y.cols(), Classifies<Model>);

    const auto fit_member = [&](Index number, Index worker) {
      Random random(at(seeds, number));
      const Indices features = random.distinct(Bootstrap::share_of(x.cols(), feature_fraction), x.cols());
      Bag bag = classes.size() > 1 ? bootstrap.draw_mixed(random) : bootstrap.draw(random);
      const FeaturesOf<X> bag_x = take_block(x, *source, bag.rows, features);
      const Y bag_y = select_rows(y, bag.rows);
      const E fitting = for_features(data, detail::for_rows(estimator, bag.rows), features);
      Model model =
          fit_estimator(caller, fitting, bag_x, bag_y, {optional_weights(bag.weights), data.memory_limit, data.meter});
      Outcome& outcome =
          at(latest, worker)
              .emplace(Outcome{{std::move(model), features}, out_of_bag ? std::move(bag.left_out) : Indices()});
      Member& member = outcome.member;
      if constexpr (GivesProbabilities<Model>) member.classes = classes_of(caller, member.model, bag_y).vector();
      if (outcome.left_out.empty()) return;
      outcome.ballot = ballot_of(caller, member.model, member.classes,
                                 take_block(x, *source, outcome.left_out, features), classes, y.cols());
    };
    parallel_for_in_order(bags, threads, fit_member, [&](Index /*number*/, Index worker) {
      Outcome& outcome = at(latest, worker).value();
      box.add(outcome.left_out, outcome.ballot);
      members.push_back(std::move(outcome.member));
    });
    return BaggingModel<Model>(std::move(members), x.cols(), classes.vector(), y.cols(),
                               score_out_of_bag(box, data, classes));
  }
};

}  // namespace foldwise
