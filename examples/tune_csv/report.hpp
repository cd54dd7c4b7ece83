// Prints the comparison, the test error and the coefficients.
#pragma once

#include "search.hpp"

namespace tune_csv {

inline std::string describe(const Trial& trial) {
  if (!trial.degree) return "the additive model";
  return concat(trial.name, " of degree ", *trial.degree, trial.alpha ? ", alpha " + to_text(*trial.alpha, 6) : "");
}

inline void print_trials(std::ostream& out, const std::vector<Trial>& trials, const Trial& winner, bool has_classes) {
  std::vector<Strings> rows{
      {"model", "degree", "best alpha", has_classes ? "log loss" : "mean squared error", "standard error"}};
  for (const Trial& trial : trials) {
    rows.push_back({trial.name, trial.degree ? concat(*trial.degree) : "-",
                    trial.alpha ? to_text(*trial.alpha, 3) : "-", to_text(trial.loss, 5),
                    to_text(trial.standard_error, 3)});
    if (&trial == &winner) rows.back().emplace_back("<- winner");
  }
  print_table(out, rows);
  if (std::ranges::min_element(trials, {}, &Trial::loss)->degree != winner.degree)
    out << "A richer model is better by no more than its standard error, so the simpler wins.\n";
  if (!winner.edge.empty()) {
    print_line(
        out, "The winner's alpha is the ", winner.edge, " tried: ",
        winner.edge == "largest" ? "the features tell next to nothing." : "a weaker penalty may be better still.");
  }
}

void print_test_error(std::ostream& out, const auto& model, const Data& training, const Data& test,
                      const fw::Schema& /*schema*/) {
  const auto errors = [&](const char* name, const Eigen::VectorXd& predictions) -> Strings {
    const double squared = fw::mean_squared_error(test.y, predictions, test.weights_or_ones());
    return {name, to_text(squared, 5), to_text(std::sqrt(squared), 5),
            to_text(fw::mean_absolute_error(test.y, predictions, test.weights_or_ones()), 5)};
  };
  print_table(out, {{"", "mean squared error", "its root", "mean absolute error"},
                    errors("the winner", model.predict(test.X)),
                    errors("always the mean",
                           Eigen::VectorXd::Constant(test.y.size(), training.y.dot(training.weights_or_ones()) /
                                                                        training.weights_or_ones().sum()))});
}

// The test rows may lack some classes, so these two take a column of probabilities for each label from 0 up.

inline double log_loss_of(const Data& test, const Eigen::MatrixXd& probabilities) {
  const Eigen::VectorXd& labels = test.y;
  Eigen::VectorXd of_own_class(labels.size());
  for (Index i = 0; i < labels.size(); ++i) of_own_class[i] = probabilities(i, static_cast<Index>(labels[i]));
  return fw::log_loss(Eigen::VectorXd::Ones(labels.size()), of_own_class, test.weights_or_ones());
}

/// The mean over the classes that are present, each against the rest; or a dash if there is only one.
inline std::string area_under_curve(const Data& test, const Eigen::MatrixXd& probabilities) {
  const Eigen::VectorXd& labels = test.y;
  const Eigen::VectorXd weights = test.weights_or_ones();
  std::vector<Index> present;
  for (Index k = 0; k < probabilities.cols(); ++k) {
    if ((labels.array() == static_cast<double>(k) && weights.array() > 0).any()) present.push_back(k);
  }
  if (present.size() < 2) return "-";
  double sum = 0;
  for (const Index k : present)
    sum += fw::roc_auc((labels.array() == static_cast<double>(k)).cast<double>(), probabilities.col(k), weights);
  return to_text(sum / static_cast<double>(present.size()), 3);
}

void print_test_error(std::ostream& out, const Classifier auto& model, const Data& training, const Data& test,
                      const fw::Schema& schema) {
  const Index classes = std::ssize(schema.target.levels);
  const auto errors = [&](const std::string& name, const Eigen::VectorXi& predictions,
                          const Eigen::MatrixXd& probabilities) -> Strings {
    const double share = fw::zero_one_loss(test.y, predictions);
    return {name, concat(std::lround(share * static_cast<double>(test.y.size()))),
            to_text(fw::zero_one_loss(test.y, predictions, test.weights_or_ones()), 3),
            to_text(log_loss_of(test, probabilities), 3), area_under_curve(test, probabilities)};
  };
  Eigen::RowVectorXd shares = Eigen::RowVectorXd::Zero(classes);
  const Eigen::VectorXd weights = training.weights_or_ones();
  for (Index i = 0; i < weights.size(); ++i) shares[static_cast<Index>(training.y[i])] += weights[i];
  shares /= weights.sum();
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

inline Coefficients coefficients_of(const Polynomial<fw::OLS>& model, const fw::Schema& schema) {
  const fw::LinearModel raw = fw::in_input_units(model);
  return {{schema.target.name},
          model.feature_names(schema),
          Eigen::VectorXd::Constant(1, raw.intercept()),
          raw.coefficients(),
          model.final_step().coefficients()};
}

inline Coefficients coefficients_of(const Polynomial<fw::LogisticRegression>& model, const fw::Schema& schema) {
  const fw::LogisticModel raw = fw::in_input_units(model);
  Strings headings = schema.class_names(model.classes());
  if (headings.size() == 2) headings = {concat("log odds of ", schema.target.name, '=', headings.back())};
  return {headings, model.feature_names(schema), raw.intercepts(), raw.coefficients(),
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
