#pragma once

#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/search/take_rows.hpp>
#include <foldwise/selection/stratified.hpp>

namespace foldwise {

// NOLINTBEGIN(readability-identifier-naming): the names that everyone knows
template <class X, class Y>
struct TrainTest {
  X X_train;
  X X_test;
  Y y_train;
  Y y_test;
};

template <class X, class Y>
struct TrainValidationTest {
  X X_train;
  X X_validation;
  X X_test;
  Y y_train;
  Y y_validation;
  Y y_test;
};
// NOLINTEND(readability-identifier-naming)

/// Both fractions are of all the rows. Unshuffled, the order is training, validation, test.
struct ThreeWaySplit {
  double validation_fraction = 0.2;
  double test_fraction = 0.2;
  bool shuffle = true;
  std::uint64_t seed = 0;
};

namespace detail {

template <class X>
using RowsOf = decltype(take_rows(std::declval<const X&>(), {}));

template <class X, class Y>
void check_same_rows(std::string_view caller, const X& x, const Y& y) {
  check_shapes(caller, x.rows(), x.cols(), samples_in(y), VectorData<Y> ? 1 : y.cols());
}

}  // namespace detail

/// Copies of the rows of `holdout`'s one split: a `Holdout` or a `StratifiedHoldout`.
template <FeatureData X, DenseData Y, class S = Holdout>
  requires std::same_as<S, Holdout> || std::same_as<S, StratifiedHoldout>
[[nodiscard]] TrainTest<detail::RowsOf<X>, detail::RowsOf<Y>> train_test_split(const X& x, const Y& y,
                                                                               const S& holdout = {}) {
  using detail::take_rows;
  detail::check_same_rows("train_test_split", x, y);
  const Split split = holdout.split(y).front();
  return {take_rows(x, split.train), take_rows(x, split.test), take_rows(y, split.train), take_rows(y, split.test)};
}

template <FeatureData X, DenseData Y>
[[nodiscard]] TrainValidationTest<detail::RowsOf<X>, detail::RowsOf<Y>> train_validation_test_split(
    const X& x, const Y& y, const ThreeWaySplit& how = {}) {
  using detail::take_rows;
  constexpr const char* caller = "train_validation_test_split";
  detail::check_same_rows(caller, x, y);
  const Index validation = detail::share_of_rows(caller, "validation_fraction", how.validation_fraction, x.rows());
  const Index test = detail::share_of_rows(caller, "test_fraction", how.test_fraction, x.rows());
  const auto parts = detail::deal_rows(caller, x.rows(), {validation, test}, how.shuffle, how.seed);
  return {take_rows(x, parts[0]), take_rows(x, parts[1]), take_rows(x, parts[2]),
          take_rows(y, parts[0]), take_rows(y, parts[1]), take_rows(y, parts[2])};
}

}  // namespace foldwise
