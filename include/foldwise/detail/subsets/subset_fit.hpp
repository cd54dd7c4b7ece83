#pragma once

#include <foldwise/detail/kernels/simd.hpp>
#include <foldwise/detail/solvers/common/centred_problem.hpp>

namespace foldwise::detail {

/// Ridge regression of one target on a growing subset of the features, with its squared error on some test rows.
///
/// Each column holds the residual of the target or of a feature after regression on the subset. It has three parts: a
/// square root of the test rows' moments, one of the training rows' moments, and the penalty's rows. Adding a feature
/// is a step of modified Gram-Schmidt on the last two, with the same coefficients applied to the first. No moments are
/// formed, so no condition number is squared and no sum of squares cancels.
class SubsetFit {
 public:
  /// The empty subset, with room for `most` features. `test` is a root of the test rows of [A y], in the problem's
  /// centring, and `test_weight` is their weight.
  SubsetFit(const CentredProblem& problem, double alpha, Index most, const MatrixXd& test, double test_weight)
      : alpha_(alpha),
        test_share_(test_weight / problem.weight()),
        test_height_(test.rows()),
        terms_(filled(test.cols(), 0)),
        noise_(terms_) {
    const MatrixXd train = problem.root();
    const Indices sources = problem.with_targets(problem.varying());
    const auto place = [&](Index source) { return (source + 1) % test.cols(); };
    height_ = test_height_ + train.rows();
    columns_ = zeros(height_ + (alpha > 0 ? most : 0), test.cols());
    for (Index k = 0; k < train.cols(); ++k) {
      const Index source = at(sources, k);
      std::copy_n(&test(0, source), test_height_, column(place(source)));
      std::copy_n(&train(0, k), train.rows(), column(place(source)) + test_height_);
      if (source >= problem.features()) continue;
      terms_[place(source)] = square(problem.norms()[source]);
      noise_[place(source)] = square(problem.noise()[source]);
    }
  }

  /// Room for the target and the first `features` features of a subset that extends this one.
  [[nodiscard]] SubsetFit workspace(Index features) const {
    SubsetFit result;
    result.columns_ = allocate(columns_.rows(), features + 1);
    result.terms_ = result.noise_ = filled(features + 1, 0);
    return result;
  }

  /// Becomes `from`, which may be itself, with `feature` added. Only features below `later` can be added afterwards.
  void extend(const SubsetFit& from, Index feature, Index later) {
    const double* pivot = from.column(feature + 1);
    const double terms = from.terms_[feature + 1];
    const double noise = from.noise_[feature + 1];
    const Index height = from.height_;
    alpha_ = from.alpha_;
    test_share_ = from.test_share_;
    test_height_ = from.test_height_;
    const double squares = from.training_product(pivot, pivot) + alpha_;
    const double test_squares = dot(pivot, pivot, test_height_);
    // A feature that is redundant on the test rows too changes no prediction, and is skipped. Any other feature that
    // comes near its rounding noise needs a decision on rank, so the sensitivity becomes infinite, which asks for a
    // refit.
    const bool is_redundant =
        terms == 0 || (4 * squares <= noise && std::max(squares, test_squares / test_share_) <= square(1e-13) * terms);
    const bool is_clear = !is_redundant && squares > square(64) * noise;
    const double growth = is_clear ? (terms / squares) * (test_squares / squares) : infinity;
    sensitivity_ = from.sensitivity_ + (is_redundant ? 0 : growth);

    for (Index k = 0; k <= later; ++k) {
      if (k == feature + 1) continue;
      const double coefficient = is_clear ? from.training_product(pivot, from.column(k)) / squares : 0;
      for_each_pack(height, [=, to = column(k), old = from.column(k)]<class P>(Index i) FOLDWISE_INLINE {
        P::load(old + i).plus_product(P::all(-coefficient), P::load(pivot + i)).store(to + i);
      });
      if (alpha_ > 0) column(k)[height] = -coefficient * std::sqrt(alpha_);
      terms_[k] = from.terms_[k] + coefficient * (coefficient * terms);
      noise_[k] = from.noise_[k] + coefficient * (coefficient * noise);
    }
    height_ = height + (alpha_ > 0 ? 1 : 0);
  }

  /// The weighted sum of the test rows' squared errors, or NaN if a refit might differ by more than about 1e-8.
  [[nodiscard]] double test_squares() const {
    const double squares = dot(column(0), column(0), test_height_);
    const double error = square(epsilon) * sensitivity_ * training_product(column(0), column(0));
    return error <= square(1e-8) * squares ? squares : not_a_number;
  }

 private:
  SubsetFit() = default;

  [[nodiscard]] double* column(Index k) { return &columns_(0, k); }
  [[nodiscard]] const double* column(Index k) const { return &columns_(0, k); }
  [[nodiscard]] double training_product(const double* a, const double* b) const {
    return dot(a + test_height_, b + test_height_, height_ - test_height_);
  }

  double alpha_ = 0;
  double test_share_ = 0;
  Index test_height_ = 0;
  Index height_ = 0;  ///< The rows in use. A feature's row of the penalty is appended when it is added.
  MatrixXd columns_;  ///< The target, and then the features.
  VectorXd terms_;    ///< The squared length of the terms that have been combined into each column.
  VectorXd noise_;    ///< The length of their rounding noise.
  /// Rounding moves the test residuals by about epsilon sqrt(this) times the length of the training residuals.
  double sensitivity_ = 0;
};

}  // namespace foldwise::detail
