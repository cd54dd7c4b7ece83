#include <foldwise/detail/kernels/simd.hpp>
#include <foldwise/detail/kernels/softmax.hpp>
#include <foldwise/detail/kernels/vector_kernels.hpp>
#include <numbers>

namespace foldwise::detail {

FOLDWISE_ENTRY void exponentiate(double* x, Index size) {
  for_each_pack(size, [=]<class P>(Index i) FOLDWISE_INLINE {
    // x = k log 2 + r. Adding the large constant rounds k, and leaves the biased exponent of 2^k in the low bits.
    const P rounder = P::all(0x1.8p52 + 1023);
    const P shifted = rounder.plus_product(P::load(x + i), P::all(std::numbers::log2e));
    const P k = shifted - rounder;
    const P r =
        P::load(x + i).plus_product(k, P::all(-0x1.62e42feep-1)).plus_product(k, P::all(-0x1.a39ef35793c76p-33));
    double coefficient = 1.0 / 6227020800;  // 1 / 13!
    P series = P::all(coefficient);
    FOLDWISE_UNROLL for (int power = 13; power > 1; --power) series =
        P::all(coefficient *= power).plus_product(series, r);
    (P::all(1).plus_product(series, r) * shifted.low_bits_as_exponent()).store(x + i);
  });
}

FOLDWISE_ENTRY double weighted_log1p(const double* x, const double* weights, Index size) {
  return 2 * sum_packs(size, [=]<class P>(const P& sum, Index i) FOLDWISE_INLINE {
           const P z = P::load(x + i) / (P::all(2) + P::load(x + i));
           const P z2 = z * z;
           const P z4 = z2 * z2;
           P even = P::all(0);
           P odd = even;
           FOLDWISE_UNROLL for (int power = 29; power > 0; power -= 4) {
             even = P::all(1.0 / power).plus_product(even, z4);
             odd = P::all(1.0 / (power + 2)).plus_product(odd, z4);
           }
           return sum.plus_product(even.plus_product(odd, z2) * z, P::load(weights + i));
         });
}

/// Replaces each row of two or more scores by the exponentials of their differences from its greatest.
inline void exponentiate_rows(View scores) {
  VectorXd greatest = filled(scores.rows, -infinity);
  for (Index k = 0; k < scores.cols; ++k) {
    const double* column = scores.column(k);
    for (Index i = 0; i < scores.rows; ++i) greatest[i] = std::max(greatest[i], column[i]);
  }
  for (Index k = 0; k < scores.cols; ++k) {
    double* column = scores.column(k);
    for (Index i = 0; i < scores.rows; ++i) column[i] = std::max(column[i] - greatest[i], least_exponent);
    exponentiate(column, scores.rows);
  }
}

FOLDWISE_ENTRY MatrixXd probabilities_of(ConstView scores) {
  MatrixXd result = zeros(scores.rows, std::max<Index>(2, scores.cols));
  copy(scores, view(result).column_range(result.cols() - scores.cols, scores.cols));
  exponentiate_rows(result);
  const double negligible = 2 * std::exp(least_exponent);
  VectorXd sums = filled(scores.rows, 0);
  for (Index k = 0; k < result.cols(); ++k) add_scaled(sums.data(), 1, view(result).column(k), scores.rows);
  for (Index k = 0; k < result.cols(); ++k) {
    for (Index i = 0; i < scores.rows; ++i) result(i, k) = result(i, k) > negligible ? result(i, k) / sums[i] : 0;
  }
  return result;
}

FOLDWISE_ENTRY double log_loss_and_slopes(View scores, const double* truth, const double* weights) {
  const Index n = scores.rows;
  VectorXd work(n);
  if (scores.cols == 1) {
    double* score = scores.data;
    for (Index i = 0; i < n; ++i) work[i] = std::max(-std::abs(score[i]), least_exponent);
    exponentiate(work.data(), n);
    const double loss = weighted_log1p(work.data(), weights, n);
    for (Index i = 0; i < n; ++i) {
      const double sign = 1 - 2 * truth[i];
      const double wrongness = sign * score[i];
      const double is_wrong = 0.5 + std::copysign(0.5, wrongness);
      score[i] = weights[i] * sign * (is_wrong + (1 - is_wrong) * work[i]) / (1 + work[i]);
      work[i] = is_wrong * wrongness;
    }
    return loss + dot(work.data(), weights, n);
  }
  VectorXd deficits = filled(n, 0);
  const auto own = [&](Index i) -> double& { return scores(i, static_cast<Index>(truth[i])); };
  for (Index i = 0; i < n; ++i) work[i] = own(i);
  for (Index k = 0; k < scores.cols; ++k) {
    for (Index i = 0; i < n; ++i) deficits[i] = std::max(deficits[i], scores.column(k)[i] - work[i]);
  }
  exponentiate_rows(scores);
  for (Index i = 0; i < n; ++i) work[i] = std::exchange(own(i), 0.0);
  VectorXd others = filled(n, 0);
  for (Index k = 0; k < scores.cols; ++k) add_scaled(others.data(), 1, scores.column(k), n);
  double loss = 0;
  for (Index i = 0; i < n; ++i) {
    loss += weights[i] * (deficits[i] + std::log1p((work[i] - 1) + others[i]));
    own(i) = -others[i];
    work[i] = weights[i] / (work[i] + others[i]);
  }
  for (Index k = 0; k < scores.cols; ++k) set_products(scores.column(k), scores.column(k), work.data(), n);
  return loss;
}

}  // namespace foldwise::detail
