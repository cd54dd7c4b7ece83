#pragma once

#include <foldwise/numerics/tridiagonal.hpp>

namespace foldwise::detail {

/// Eigenvalues, in no order, and eigenvectors of a reduced symmetric matrix, by the implicit QR iteration. Rotations
/// are recorded and then applied to strips of rows that stay in cache.
class SymmetricEigen {
 public:
  explicit SymmetricEigen(const Tridiagonal& reduced) : values_(reduced.diagonal()), vectors_(reduced.q()) {
    constexpr std::size_t most_pending = 1U << 19U;
    VectorXd couplings = reduced.off_diagonal();
    const double negligible = epsilon * reduced.eigenvalue_bound() / 4;
    for (Index last = values_.size() - 1; last > 0;) {
      Index first = last;
      while (first > 0 && std::abs(couplings[first - 1]) > negligible) --first;
      if (first == last) {
        --last;
        continue;
      }
      chase_bulge(couplings, first, last);
      if (rotations_.size() > most_pending) apply_rotations();
    }
    apply_rotations();
  }

  [[nodiscard]] const VectorXd& values() const { return values_; }
  [[nodiscard]] const MatrixXd& vectors() const { return vectors_; }

 private:
  struct Sweep {
    Index first;
    Index last;
  };

  /// One QR step with Wilkinson's shift on the unreduced block [first, last].
  void chase_bulge(VectorXd& e, Index first, Index last) {
    VectorXd& d = values_;
    const double half_gap = (d[last - 1] - d[last]) / 2;
    const double shift =
        d[last] - square(e[last - 1]) / (half_gap + std::copysign(std::hypot(half_gap, e[last - 1]), half_gap));
    double leading = d[first] - shift;
    double bulge = e[first];
    for (Index k = first; k < last; ++k) {
      const Rotation rotation = Rotation::eliminating(leading, bulge);
      const auto [c, s] = rotation;
      if (k > first) e[k - 1] = leading;
      const double mixed = s * (d[k + 1] - d[k]) + 2 * c * e[k];
      d[k] += s * mixed;
      d[k + 1] -= s * mixed;
      leading = e[k] = c * mixed - e[k];
      if (k + 1 < last) {
        bulge = s * e[k + 1];
        e[k + 1] *= c;
      }
      rotations_.push_back(rotation);
    }
    sweeps_.push_back({first, last});
  }

  void apply_rotations() {
    constexpr Index strip_rows = 32;
    const Index size = values_.size();
    const Index strips = divide_up(size, strip_rows);
    const double work = to_double(size) * to_double(std::ssize(rotations_));
    parallel_for(strips, threads_for(strips, work / 4), [&](Index index, Index /*worker*/) {
      const View rows = view(vectors_).row_range(index * strip_rows, std::min(strip_rows, size - index * strip_rows));
      Scratch scratch;
      const View strip = scratch.zero_block(strip_rows, size);
      copy(rows, strip);
      rotate_strip(strip.row_range(0, rows.rows));
      copy(strip.row_range(0, rows.rows), rows);
    });
    rotations_.clear();
    sweeps_.clear();
  }

  /// The strip is padded to whole groups of four packs.
  void rotate_strip(View strip) const {
    with_packs([strip, rotations = rotations_.data(), sweeps = std::span(sweeps_)]<class P>() FOLDWISE_INLINE {
      constexpr Index packs = 4;
      for (Index row = 0; row < strip.rows; row += packs * P::width) {
        const Rotation* rotation = rotations;
        for (const Sweep& sweep : sweeps) {
          P carried[packs];  // NOLINT(*-avoid-c-arrays): must be plain to stay in registers
          double* column = &strip(row, sweep.first);
          FOLDWISE_UNROLL for (Index i = 0; i < packs; ++i) carried[i] = P::load(column + i * P::width);
          for (Index k = sweep.first; k < sweep.last; ++k, ++rotation, column += strip.col_step) {
            const P c = P::all(rotation->c);
            const P s = P::all(rotation->s);
            const P minus_s = P::all(-rotation->s);
            FOLDWISE_UNROLL for (Index i = 0; i < packs; ++i) {
              const P next = P::load(column + strip.col_step + i * P::width);
              (s * next).plus_product(c, carried[i]).store(column + i * P::width);
              carried[i] = (c * next).plus_product(minus_s, carried[i]);
            }
          }
          FOLDWISE_UNROLL for (Index i = 0; i < packs; ++i) carried[i].store(column + i * P::width);
        }
      }
    });
  }

  VectorXd values_;
  MatrixXd vectors_;
  std::vector<Rotation> rotations_;
  std::vector<Sweep> sweeps_;
};

}  // namespace foldwise::detail
