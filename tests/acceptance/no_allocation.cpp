// Predicts single rows while any use of the heap, by Eigen or by operator new, ends the program.
#undef NDEBUG
#define EIGEN_RUNTIME_NO_MALLOC

#include <array>
#include <cstdlib>
#include <foldwise/foldwise.hpp>

// NOLINTBEGIN(*-no-malloc, *-owning-memory)
void* operator new(std::size_t bytes) {
  if (!Eigen::internal::is_malloc_allowed()) std::abort();
  return std::malloc(bytes);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
// NOLINTEND(*-no-malloc, *-owning-memory)

int main() {  // NOLINT(bugprone-exception-escape)
  namespace fw = foldwise;
  const Eigen::MatrixXd X = Eigen::MatrixXd::Random(40, 2);
  const Eigen::VectorXd y = 1 + 2 * X.col(0).array() - X.col(1).array();
  const auto line = fw::OLS{}.fit(X, y);
  const auto curve =
      fw::Pipeline{fw::StandardScaler{}, fw::PolynomialFeatures{}, fw::StandardScaler{}, fw::OLS{}}.fit(X, y);

  const Eigen::VectorXd labels = 3 * (y.array() > 1).cast<double>() + 2 * (y.array() > 2).cast<double>();
  const auto classifier =
      fw::Pipeline{fw::KMeans{.clusters = 5}, fw::StandardScaler{}, fw::LogisticRegression{}}.fit(X, labels);
  const auto two_classes = fw::LogisticRegression{}.fit(X, labels.cwiseMin(3));
  const Eigen::VectorXi expected = classifier.predict(X);
  const Eigen::VectorXi expected_of_two = two_classes.predict(X);

  Eigen::internal::set_is_malloc_allowed(false);
  for (Eigen::Index i = 0; i < X.rows(); ++i) {
    const std::array row{X(i, 0), X(i, 1)};
    if (classifier.predict_one(row) != expected[i] || two_classes.predict_one(row) != expected_of_two[i])
      return EXIT_FAILURE;
  }
  const std::array<double, 2> sample{3, 4};
  const std::array<float, 2> float_sample{3, 4};
  const double error = std::abs(line.predict_one(sample) - 3) + std::abs(curve.predict_one(sample) - 3) +
                       std::abs(curve.predict_one(float_sample) - 3);
  Eigen::internal::set_is_malloc_allowed(true);
  return error < 1e-6 ? EXIT_SUCCESS : EXIT_FAILURE;
}
