#pragma once

#include <foldwise/detail/ensemble/ballots.hpp>

namespace foldwise {

/// A fitted `Bagging`. Members that predict integers or have `predict_proba` vote, and others are averaged.
template <Predictor Model>
class BaggingModel {
 public:
  static constexpr bool classifies = detail::Classifies<Model>;
  static constexpr bool accepts_missing = detail::AcceptsMissing<Model>;

  struct Member {
    Model model;
    /// The ascending columns of X that it sees.
    std::vector<Index> features;
    /// The ascending labels of the columns of its `predict_proba`, if it has one.
    Eigen::VectorXi classes = {};
  };

  /// The arguments are the accessors' values.
  BaggingModel(std::vector<Member> members, Index inputs, const Eigen::VectorXi& classes = {}, Index targets = 1,
               OutOfBag out_of_bag = {})
      : members_(std::move(members)),
        inputs_(inputs),
        classes_(detail::classes_from(name, "classes", classes)),
        targets_(targets),
        out_of_bag_(std::move(out_of_bag)) {
    if (out_of_bag_.scored_rows == 0) out_of_bag_.scored_rows = std::ssize(out_of_bag_.rows);
    check();
  }

  [[nodiscard]] const std::vector<Member>& members() const& { return members_; }
  [[nodiscard]] std::vector<Member> members() const&& { return members_; }
  [[nodiscard]] Index inputs() const { return inputs_; }
  [[nodiscard]] Index targets() const { return targets_; }
  /// The labels, in ascending order; none for a regression.
  [[nodiscard]] Eigen::VectorXi classes() const { return classes_.vector(); }
  [[nodiscard]] const OutOfBag& out_of_bag() const& { return out_of_bag_; }
  [[nodiscard]] OutOfBag out_of_bag() const&& { return out_of_bag_; }

  /// Throws if there is none.
  [[nodiscard]] double out_of_bag_error() const {
    if (out_of_bag_.scored_rows == 0) {
      detail::reject("Bagging::out_of_bag_error",
                     "no row was scored out of bag; set out_of_bag, use more bags or lower sample_fraction");
    }
    return out_of_bag_.error;
  }

  /// The members' mean, in float if `x` is; or the label with the greatest share, where a tie goes to the lower.
  template <FeatureData X>
  [[nodiscard]] auto predict(const X& x) const {
    const Eigen::MatrixXd means = mean_ballot("Bagging::predict", detail::as_features(x));
    if constexpr (classifies) {
      return detail::winners(means, classes_);
    } else {
      using Scalar = detail::OutputScalar<X>;
      return Eigen::Matrix<Scalar, Eigen::Dynamic, has_one_target ? 1 : Eigen::Dynamic>(means.cast<Scalar>());
    }
  }

  /// Rows x classes: the mean of the members' probabilities or, if they give none, the shares of their votes.
  template <FeatureData X>
    requires classifies
  [[nodiscard]] Eigen::MatrixX<detail::OutputScalar<X>> predict_proba(const X& x) const {
    return mean_ballot("Bagging::predict_proba", detail::as_features(x)).template cast<detail::OutputScalar<X>>();
  }

 private:
  static constexpr const char* name = "BaggingModel";
  static constexpr bool has_one_target = classifies || VectorData<detail::PredictionOf<Model>>;

  [[nodiscard]] Index ballot_width() const { return classifies ? classes_.size() : targets_; }

  template <class X>
  [[nodiscard]] Eigen::MatrixXd mean_ballot(std::string_view caller, const X& x) const {
    using namespace detail;
    check_columns(caller, x.cols(), inputs_);
    const auto source = source_of(x);
    if (!accepts_missing) source->check(caller);
    const Indices rows = consecutive(x.rows());
    BallotBox box(x.rows(), ballot_width(), classifies);
    for (const Member& member : members_) {
      const auto hear = [&](const auto& features) {
        box.add(rows, ballot_of(caller, member.model, member.classes, features, classes_, targets_));
      };
      std::ssize(member.features) == inputs_ ? hear(x) : hear(take_block(x, *source, rows, member.features));
    }
    return box.means();
  }

  void check() const {
    using namespace detail;
    if (members_.empty()) reject(name, "members is empty; it needs at least one");
    if (inputs_ < 0) reject(name, "inputs is ", inputs_, "; it must not be negative");
    if (targets_ < 1 || (has_one_target && targets_ > 1))
      reject(name, "targets is ", targets_, "; it must be ", has_one_target ? "1" : "at least 1");
    if (classifies != (classes_.size() > 0))
      reject(name, "classes has ", classes_.size(), " labels, but the members are ",
             classifies ? "classifiers" : "regressors");
    for (const Member& member : members_) {
      check_ascending(name, "a member's features", member.features, inputs_);
      if (GivesProbabilities<Model> && classes_from(name, "a member's classes", member.classes).size() == 0)
        reject(name, "a member's classes is empty; it needs a label for each column of predict_proba");
      for (const int label : member.classes) position_of(name, classes_, label);
    }
    const auto& [rows, predictions, error, scored_rows] = out_of_bag_;
    check_at_least(name, "out_of_bag.scored_rows", scored_rows, std::ssize(rows));
    check_ascending(name, "out_of_bag.rows", rows, std::numeric_limits<Index>::max());
    if (!rows.empty() || predictions.rows() > 0)
      check_result(name, "out_of_bag.predictions", predictions, std::ssize(rows), ballot_width());
    check_finite(name, "out_of_bag.predictions", predictions);
    check_non_negative(name, "out_of_bag.error", error);
  }

  std::vector<Member> members_;
  Index inputs_;
  detail::Classes classes_;
  Index targets_;
  OutOfBag out_of_bag_;
};

}  // namespace foldwise
