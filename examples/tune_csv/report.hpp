// Prints the comparison, the test error and the coefficients.
#pragma once

#include "search.hpp"

namespace tune_csv {

inline std::string describe(const Trial& trial) {
  return concat(trial.name, " of degree ", trial.degree, trial.alpha ? ", alpha " + to_text(*trial.alpha, 6) : "");
}

inline void print_trials(std::ostream& out, const std::vector<Trial>& trials, const Trial& winner, bool has_classes) {
  std::vector<Strings> rows{
      {"model", "degree", "best alpha", has_classes ? "log loss" : "mean squared error", "standard error"}};
  for (const Trial& trial : trials) {
    rows.push_back({trial.name, concat(trial.degree), trial.alpha ? to_text(*trial.alpha, 3) : "-",
                    to_text(trial.loss, 5), to_text(trial.standard_error, 3)});
    if (&trial == &winner) rows.back().emplace_back("<- winner");
  }
  print_table(out, rows);
  if (std::ranges::min_element(trials, {}, &Trial::loss)->degree > winner.degree)
    out << "A higher degree is better by no more than its standard error, so the lower wins.\n";
  if (!winner.edge.empty()) {
    print_line(
        out, "The winner's alpha is the ", winner.edge, " tried: ",
        winner.edge == "largest" ? "the features tell next to nothing." : "a weaker penalty may be better still.");
  }
}

inline void print_test_error(std::ostream& out, const Regressor& model, const Data& training, const Data& test,
                             const fw::Schema& /*schema*/) {
  const auto errors = [&](const char* name, const Eigen::VectorXd& predictions) -> Strings {
    const double squared = fw::mean_squared_error(test.y, predictions);
    return {name, to_text(squared, 5), to_text(std::sqrt(squared), 5),
            to_text(fw::mean_absolute_error(test.y, predictions), 5)};
  };
  print_table(out, {{"", "mean squared error", "its root", "mean absolute error"},
                    errors("the winner", model.predict(test.X)),
                    errors("always the mean", Eigen::VectorXd::Constant(test.y.size(), training.y.mean()))});
}

// The test rows may lack some classes, so these two take a column of probabilities for each label from 0 up.

inline double log_loss_of(const Eigen::VectorXd& labels, const Eigen::MatrixXd& probabilities) {
  Eigen::VectorXd of_own_class(labels.size());
  for (Index i = 0; i < labels.size(); ++i) of_own_class[i] = probabilities(i, static_cast<Index>(labels[i]));
  return fw::log_loss(Eigen::VectorXd::Ones(labels.size()), of_own_class);
}

/// The mean over the classes that are present, each against the rest; or a dash if there is only one.
inline std::string area_under_curve(const Eigen::VectorXd& labels, const Eigen::MatrixXd& probabilities) {
  std::vector<Index> present;
  for (Index k = 0; k < probabilities.cols(); ++k) {
    if ((labels.array() == static_cast<double>(k)).any()) present.push_back(k);
  }
  if (present.size() < 2) return "-";
  double sum = 0;
  for (const Index k : present)
    sum += fw::roc_auc((labels.array() == static_cast<double>(k)).cast<double>(), probabilities.col(k));
  return to_text(sum / static_cast<double>(present.size()), 3);
}

inline void print_test_error(std::ostream& out, const Classifier& model, const Data& training, const Data& test,
                             const fw::Schema& schema) {
  const Index classes = std::ssize(schema.target.levels);
  const auto errors = [&](const std::string& name, const Eigen::VectorXi& predictions,
                          const Eigen::MatrixXd& probabilities) -> Strings {
    const double share = fw::zero_one_loss(test.y, predictions);
    return {name, concat(std::lround(share * static_cast<double>(test.y.size()))), to_text(share, 3),
            to_text(log_loss_of(test.y, probabilities), 3), area_under_curve(test.y, probabilities)};
  };
  Eigen::RowVectorXd shares = Eigen::RowVectorXd::Zero(classes);
  for (const double label : training.y) shares[static_cast<Index>(label)] += 1 / static_cast<double>(training.y.size());
  int commonest = 0;
  shares.maxCoeff(&commonest);

  const Eigen::VectorXi predictions = model.predict(test.X);
  Eigen::MatrixXd probabilities = Eigen::MatrixXd::Zero(test.y.size(), classes);
  const Eigen::MatrixXd of_known = model.predict_proba(test.X);
  for (Index k = 0; const int label : model.classes()) probabilities.col(label) = of_known.col(k++);
  print_table(out, {{"", "mistakes", "error rate", "log loss", "AUC"},
                    errors("the winner", predictions, probabilities),
                    errors("always " + schema.class_name(commonest),
                           Eigen::VectorXi::Constant(test.y.size(), commonest), shares.replicate(test.y.size(), 1))});

  const auto confusion = fw::confusion_matrix(test.y, predictions);
  const Strings names = schema.class_names(confusion.classes());
  std::vector<Strings> rows{{"actual \\ predicted"}};
  for (Index i = 0; const std::string& name : names) {
    rows.front().push_back(name);
    rows.push_back({name});
    for (const auto count : confusion.counts().row(i++)) rows.back().push_back(concat(count));
  }
  out << '\n';
  print_table(out, rows);
}

/// A linear model's numbers, with a column for each of its scores.
struct Coefficients {
  Strings headings;
  Strings terms;
  Eigen::VectorXd intercepts;
  Eigen::MatrixXd in_file_units;
  Eigen::MatrixXd per_deviation;
};

inline Coefficients coefficients_of(const Regressor& model, const fw::Schema& schema) {
  const fw::LinearModel raw = fw::in_input_units(model);
  return {{schema.target.name},
          model.feature_names(schema.feature_names()),
          Eigen::VectorXd::Constant(1, raw.intercept()),
          raw.coefficients(),
          model.final_step().coefficients()};
}

inline Coefficients coefficients_of(const Classifier& model, const fw::Schema& schema) {
  const fw::LogisticModel raw = fw::in_input_units(model);
  Strings headings = schema.class_names(model.classes());
  if (headings.size() == 2) headings = {concat("log odds of ", schema.target.name, '=', headings.back())};
  return {headings, model.feature_names(schema.feature_names()), raw.intercepts(), raw.coefficients(),
          model.final_step().coefficients()};
}

/// The `top` terms that move the prediction most, largest first.
inline void print_coefficients(std::ostream& out, const Coefficients& model, int degree, Index top) {
  const int digits = degree == 1 ? 7 : 12;  // powers of a column nearly cancel, and so need more
  const auto weight = [&](Index j) { return model.per_deviation.row(j).norm(); };
  std::vector<Index> used;
  for (Index j = 0; j < std::ssize(model.terms); ++j) {
    if (weight(j) > 0) used.push_back(j);
  }
  std::ranges::stable_sort(used, std::greater(), weight);
  const Index zeros = std::ssize(model.terms) - std::ssize(used);
  const Index hidden = std::max<Index>(0, std::ssize(used) - top);
  used.erase(used.end() - hidden, used.end());

  const bool has_one_score = model.headings.size() == 1;
  std::vector<Strings> rows{{"term"}, {"(intercept)"}};
  rows[0].insert(rows[0].end(), model.headings.begin(), model.headings.end());
  if (has_one_score) rows[0].emplace_back("per standard deviation");
  for (const double intercept : model.intercepts) rows[1].push_back(to_text(intercept, digits));
  for (const Index j : used) {
    Strings& row = rows.emplace_back(1, model.terms[static_cast<std::size_t>(j)]);
    for (const double coefficient : model.in_file_units.row(j)) row.push_back(to_text(coefficient, digits));
    if (has_one_score) row.push_back(to_text(model.per_deviation(j, 0), 3));
  }
  print_table(out, rows);
  if (hidden > 0)
    print_line(out, "Not shown: ", counted(hidden, "smaller term"), "; --top ", top + hidden, " prints all.");
  if (zeros > 0) print_line(out, "Not shown: ", counted(zeros, "term"), " with the coefficient 0.");
}

}  // namespace tune_csv
