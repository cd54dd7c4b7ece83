#pragma once

#include <foldwise/detail/search/refits.hpp>
#include <foldwise/ensemble/out_of_bag.hpp>

// How the members of an ensemble are heard. A member's ballot has a row for each row of X: a regressor's predictions,
// or a classifier's share for each class. The ensemble's answer is the mean ballot.
namespace foldwise::detail {

template <class Model>
concept Classifies = std::integral<PredictionScalar<Model>> || GivesProbabilities<Model>;

Classes classes_from(std::string_view caller, std::string_view name, const Eigen::VectorXi& labels);
Index position_of(std::string_view caller, const Classes& classes, double label);

/// `known` labels the columns of the member's probabilities; it gives 0 to the classes that it never saw. A regressor
/// has no `classes`, and `targets` columns.
template <class Model, class Features>
MatrixXd ballot_of(std::string_view caller, const Model& model, const Eigen::VectorXi& known, const Features& x,
                   const Classes& classes, Index targets) {
  const Index rows = x.rows();
  if constexpr (GivesProbabilities<Model>) {
    const MatrixXd own =
        checked_output(caller, "a member's predict_proba", as_targets(model.predict_proba(x)), rows, known.size());
    MatrixXd ballot = zeros(rows, classes.size());
    for (Index k = 0; k < known.size(); ++k)
      copy(view(own).column_range(k, 1), view(ballot).column_range(position_of(caller, classes, known[k]), 1));
    return ballot;
  } else {
    MatrixXd predictions = checked_output(caller, "a member's predict", as_targets(model.predict(x)), rows, targets);
    if (!Classifies<Model>) return predictions;
    MatrixXd ballot = zeros(rows, classes.size());
    for (Index i = 0; i < rows; ++i) ballot(i, position_of(caller, classes, predictions(i, 0))) = 1;
    return ballot;
  }
}

/// The running mean of each row's ballots. Offsets cost it no digits, and equal ballots give exactly their value.
class BallotBox {
 public:
  BallotBox(Index rows, Index columns, bool holds_shares)
      : firsts_(zeros(rows, columns)), sums_(firsts_), counts_(to_size(rows), 0), holds_shares_(holds_shares) {}

  void add(IndexSpan rows, ConstView ballot);

  /// The rows that have had a ballot.
  [[nodiscard]] Indices rows() const;

  /// The results have a row for each of `rows()`.
  [[nodiscard]] MatrixXd means() const;

 private:
  MatrixXd firsts_;
  MatrixXd sums_;
  Indices counts_;
  bool holds_shares_;
};

/// The label with the greatest share in each row; a tie goes to the lower.
Eigen::VectorXi winners(ConstView shares, const Classes& classes);

/// A regression has no `classes`.
OutOfBag score_out_of_bag(const BallotBox& box, const Dataset& data, const Classes& classes);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/ensemble/ballots.ipp>
#endif
