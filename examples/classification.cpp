// Tells malignant from benign breast masses by logistic regression, with an L1 penalty that drops most measurements.

#include <foldwise/foldwise.hpp>
#include <foldwise/io/csv.hpp>
#include <iomanip>
#include <iostream>
#include <string>
#include <vector>

namespace fw = foldwise;

namespace {

constexpr int benign = 0;
constexpr int malignant = 1;

struct Dataset {
  std::vector<std::string> names;
  Eigen::MatrixXd X;
  Eigen::VectorXi y;
};

Dataset read_masses() {
  const fw::Table table = fw::read_csv(FOLDWISE_EXAMPLE_DATA "/breast_cancer.csv");
  std::vector<std::string> names = table.names();
  std::erase(names, "malignant");
  return {.names = names, .X = table.matrix(names), .y = table.vector("malignant").cast<int>()};
}

auto sparse_classifier(double alpha) {
  return fw::Pipeline{fw::StandardScaler{}, fw::LogisticRegression{.alpha = alpha, .l1_ratio = 1}};
}

void report_errors(const Eigen::VectorXi& y, const Eigen::VectorXi& predictions) {
  const auto confusion = fw::confusion_matrix(y, predictions);
  std::cout << "\nThe 0-1 error on the test set is " << fw::zero_one_loss(y, predictions) << ".\n" << confusion;
  std::cout << "\nMalignant masses missed: " << confusion.counts()(malignant, benign)
            << ". False alarms: " << confusion.counts()(benign, malignant) << ".\n";
}

void report_features(const fw::LogisticModel& model, const std::vector<std::string>& names) {
  std::cout << "\nL1 keeps " << model.support().size() << " of " << names.size()
            << " features. Log odds of malignancy per standard deviation:\n";
  for (const Eigen::Index j : model.support()) {
    std::cout << "  " << std::left << std::setw(25) << names[static_cast<std::size_t>(j)] << std::right << std::setw(7)
              << model.coefficients()(j, 0) << '\n';
  }
}

}  // namespace

int main() {
  const auto [names, X, y] = read_masses();

  // Both splits keep the share of each class. They are unshuffled so that other libraries can reproduce them.
  const auto [X_train, X_test, y_train, y_test] = fw::train_test_split(X, y, fw::StratifiedHoldout{.shuffle = false});
  const fw::StratifiedKFold folds{.folds = 5, .shuffle = false};
  std::cout << y_train.size() << " masses to train on (" << y_train.sum() << " malignant), " << y_test.size()
            << " put aside (" << y_test.sum() << " malignant)\n\n";

  // The log loss tells apart candidates that make the same number of mistakes.
  const fw::Grid grid{sparse_classifier, fw::Axis{"alpha", {0.1, 0.3, 1, 3, 10, 30}}};
  const auto search = fw::grid_search(grid, X_train, y_train, folds, fw::log_loss);
  const auto [alpha] = search.best_parameters();
  std::cout << search << "\nThe best alpha is " << alpha;
  std::cout << std::fixed << std::setprecision(3) << ", with a log loss of " << search.best_score() << ".\n";

  report_errors(y_test, search.best_model().predict(X_test));
  report_features(search.best_model().final_step(), names);
}
