#include <foldwise/foldwise.hpp>
#include <sstream>
#include <string>

#include "support/classification.hpp"
#include "support/compare.hpp"
#include "support/errors.hpp"
#include "support/problems.hpp"
#include "support/test.hpp"

namespace confusion_matrix_test {

using namespace support;

/// Class 20 is only ever predicted.
auto small_confusion() {
  return fw::confusion_matrix(vector_of({7, -1, 7, 7, -1, 7}), vector_of({7, -1, -1, 7, 20, 7}));
}

TEST_CASE("A confusion matrix has a row for each true class and a column for each predicted one") {
  const auto confusion = small_confusion();
  CHECK(identical(as_doubles(confusion.classes()), vector_of({-1, 7, 20})));
  CHECK(identical(confusion.counts().cast<double>(), MatrixXd{{1, 0, 1}, {1, 3, 0}, {0, 0, 0}}));
}

TEST_CASE("A confusion matrix prints each class beside its counts") {
  std::stringstream printed;
  printed << small_confusion();
  std::string words;
  for (std::string word; printed >> word;) words += word + ' ';
  check_mentions(words, {"-1 7 20 ", "-1 1 0 1 ", "7 1 3 0 ", "20 0 0 0 "});
}

TEST_CASE("A confusion matrix needs as many predictions as labels, all whole") {
  const VectorXd y = vector_of({0, 1, 1});
  check_rejects([&] { return fw::confusion_matrix(y, vector_of({0, 1})); }, {"confusion_matrix", "3", "2"});
  check_rejects([&] { return fw::confusion_matrix(y, vector_of({0, 0.5, 1})); },
                {"confusion_matrix", "predictions(1) is 0.5"});
}

}  // namespace confusion_matrix_test
