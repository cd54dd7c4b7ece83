#pragma once

#include <foldwise/detail/kernels/softmax.hpp>
#include <foldwise/detail/search/refits.hpp>

// How the members of an ensemble are heard. A member's ballot has a row for each row of X: a regressor's predictions,
// or a classifier's share for each class. The ensemble's answer is the mean ballot.
namespace foldwise::detail {

template <class Model>
concept Classifies = std::integral<PredictionScalar<Model>> || GivesProbabilities<Model>;

/// The chosen columns of the chosen rows, as a user's type expects them.
template <class X>
FeaturesOf<X> take_block(const X& x, const Source& source, IndexSpan rows, IndexSpan columns) {
  if constexpr (SparseData<X>) {
    FeaturesOf<X> block = take_rows(x, rows);
    if (std::ssize(columns) < x.cols()) block = take_rows(block.transpose(), columns).transpose();
    return block;
  } else {
    MatrixXd block = allocate(std::ssize(rows), std::ssize(columns));
    if (block.size() > 0) source.read(rows, columns, block);
    return block;
  }
}

inline Classes classes_from(std::string_view caller, std::string_view name, const Eigen::VectorXi& labels) {
  Classes classes;
  for (Index k = 0; k < labels.size(); ++k) {
    if (k > 0 && labels[k] <= labels[k - 1])
      reject(caller, name, "(", k, ") is ", labels[k], " after ", labels[k - 1], "; the labels must ascend");
    classes.include(caller, name, k, labels[k]);
  }
  return classes;
}

inline Index position_of(std::string_view caller, const Classes& classes, double label) {
  const Index position = classes.find(label);
  if (position < 0) reject(caller, "a member has the label ", to_text(label, 15), ", which is not one of the classes");
  return position;
}

inline MatrixXd checked_output(std::string_view caller, std::string_view call, MatrixXd values, Index rows,
                               Index columns) {
  check_result(caller, call, values, rows, columns);
  if (!all_finite(values.data(), values.size())) check_finite(caller, call, values);
  return values;
}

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

  void add(IndexSpan rows, ConstView ballot) {
    for (Index k = 0; k < ballot.cols; ++k) {
      for (Index i = 0; i < ballot.rows; ++i) {
        const Index row = at(rows, i);
        // Votes are summed from zero, so that equal counts tie exactly.
        if (at(counts_, row) == 0 && !holds_shares_) firsts_(row, k) = ballot(i, k);
        sums_(row, k) += ballot(i, k) - firsts_(row, k);
      }
    }
    for (const Index row : rows) ++at(counts_, row);
  }

  /// The rows that have had a ballot.
  [[nodiscard]] Indices rows() const {
    Indices heard = consecutive(sums_.rows());
    std::erase_if(heard, [this](Index row) { return at(counts_, row) == 0; });
    return heard;
  }

  /// Of `rows()`.
  [[nodiscard]] MatrixXd means() const {
    const Indices heard = rows();
    MatrixXd result = select_rows(firsts_, heard);
    for (Index k = 0; k < result.cols(); ++k) {
      for (Index i = 0; i < result.rows(); ++i)
        result(i, k) += sums_(at(heard, i), k) / to_double(at(counts_, at(heard, i)));
    }
    return result;
  }

 private:
  MatrixXd firsts_;
  MatrixXd sums_;
  Indices counts_;
  bool holds_shares_;
};

/// The label with the greatest share in each row; a tie goes to the lower.
inline Eigen::VectorXi winners(ConstView shares, const Classes& classes) {
  Eigen::VectorXi labels(shares.rows);
  for (Index i = 0; i < shares.rows; ++i)
    labels[i] = shares.cols == 1 ? classes.label(0) : label_of(shares, i, classes);
  return labels;
}

}  // namespace foldwise::detail
