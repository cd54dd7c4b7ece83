#include <foldwise/detail/ensemble/ballots.hpp>
#include <foldwise/detail/kernels/softmax.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY Classes classes_from(std::string_view caller, std::string_view name, const Eigen::VectorXi& labels) {
  Classes classes;
  for (Index k = 0; k < labels.size(); ++k) {
    if (k > 0 && labels[k] <= labels[k - 1])
      reject(caller, name, "(", k, ") is ", labels[k], " after ", labels[k - 1], "; the labels must ascend");
    classes.include(caller, name, k, labels[k]);
  }
  return classes;
}

FOLDWISE_ENTRY Index position_of(std::string_view caller, const Classes& classes, double label) {
  const Index position = classes.find(label);
  if (position < 0) reject(caller, "a member has the label ", to_text(label, 15), ", which is not one of the classes");
  return position;
}

FOLDWISE_ENTRY void BallotBox::add(IndexSpan rows, ConstView ballot) {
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

FOLDWISE_ENTRY Indices BallotBox::rows() const {
  Indices heard = consecutive(sums_.rows());
  erase_where(heard, [this](Index row) { return at(counts_, row) == 0; });
  return heard;
}

FOLDWISE_ENTRY MatrixXd BallotBox::means() const {
  const Indices heard = rows();
  MatrixXd result = select_rows(firsts_, heard);
  for (Index k = 0; k < result.cols(); ++k) {
    for (Index i = 0; i < result.rows(); ++i)
      result(i, k) += sums_(at(heard, i), k) / to_double(at(counts_, at(heard, i)));
  }
  return result;
}

FOLDWISE_ENTRY Eigen::VectorXi winners(ConstView shares, const Classes& classes) {
  Eigen::VectorXi labels(shares.rows);
  for (Index i = 0; i < shares.rows; ++i)
    labels[i] = shares.cols == 1 ? classes.label(0) : label_of(shares, i, classes);
  return labels;
}

FOLDWISE_ENTRY OutOfBag score_out_of_bag(const BallotBox& box, const Dataset& data, const Classes& classes) {
  OutOfBag result{box.rows(), box.means()};
  const Eigen::VectorXi labels = classes.size() > 0 ? winners(result.predictions, classes) : Eigen::VectorXi();
  const VectorXd weights = data.weights_of(result.rows);
  const double total = sum_of(weights) * to_double(data.targets());
  for (Index i = 0; i < weights.size(); ++i) {
    for (Index t = 0; t < data.targets(); ++t) {
      const double truth = data.y(at(result.rows, i), t);
      const double loss = classes.size() > 0 ? (labels[i] == truth ? 0 : 1) : square(result.predictions(i, t) - truth);
      result.error += weights[i] / total * loss;
    }
  }
  return result;
}

}  // namespace foldwise::detail
