#pragma once

#include <foldwise/detail/kernels/product.hpp>
#include <foldwise/detail/kernels/vector_kernels.hpp>

namespace foldwise::detail {

/// The plane rotation (x, y) -> (c x + s y, c y - s x).
struct Rotation {
  double c = 1;
  double s = 0;

  /// The rotation that takes (x, y) to (length, 0), which it leaves in them.
  static Rotation eliminating(double& x, double& y) {
    const double length = std::sqrt(x * x + y * y);
    const Rotation rotation = length > 0 ? Rotation{x / length, y / length} : Rotation{};
    x = length;
    y = 0;
    return rotation;
  }

  void apply(double& x, double& y) const {
    const double rotated_x = c * x + s * y;
    y = c * y - s * x;
    x = rotated_x;
  }
};

/// The reflection I - tau v v', with v = (1, tail). It acts on vectors whose head may be stored apart from the rest.
struct Reflector {
  const double* tail = nullptr;
  Index size = 0;
  double tau = 0;

  /// The reflection that takes (head, rest) to a multiple of the first axis. That multiple replaces `head`, and the
  /// reflector's tail replaces `rest`.
  static Reflector eliminating(double& head, double* rest, Index size) {
    const double rest_squared = dot(rest, rest, size);
    if (rest_squared < std::numeric_limits<double>::min()) {
      std::fill_n(rest, size, 0.0);
      return {rest, size, 0};
    }
    const double image = -std::copysign(std::sqrt(head * head + rest_squared), head);
    set_scaled(rest, 1 / (head - image), rest, size);
    const double tau = (image - head) / image;
    head = image;
    return {rest, size, tau};
  }

  void apply(double& head, double* rest) const {
    const double projection = tau * (head + dot(tail, rest, size));
    head -= projection;
    add_scaled(rest, -projection, tail, size);
  }
};

/// Given V' V for the vectors of consecutive reflections, returns T such that their product is I - V T V'. Only the
/// part above the diagonal is read.
inline MatrixXd block_reflector(ConstView overlaps, const double* tau) {
  MatrixXd t = zeros(overlaps.rows, overlaps.rows);
  for (Index j = 0; j < t.cols(); ++j) {
    t(j, j) = tau[j];
    for (Index k = 0; k < j; ++k) add_scaled(&t(0, j), -tau[j] * overlaps(k, j), &t(0, k), k + 1);
  }
  return t;
}

enum class RowShape : std::uint8_t { full, upper_triangular };

/// `absorb_rows` in panels of `width` columns, which also records the reflections' factors.
FOLDWISE_OUT_OF_LINE inline void absorb_panels(View r, View rows, RowShape shape, Index width, double* tau) {
  constexpr Index narrow = 8;
  for (Index first = 0; first < r.cols; first += width) {
    const Index count = std::min(width, r.cols - first);
    const Index rest = r.cols - first - count;
    const Index height = shape == RowShape::full ? rows.rows : std::min(rows.rows, first + count);
    const View panel = rows.block(0, first, height, count);
    if (count > narrow) {
      absorb_panels(r.block(first, first, count, count), panel, RowShape::full, narrow, tau + first);
    } else {
      for (Index j = first; j < first + count; ++j) {
        const Reflector reflector = Reflector::eliminating(r(j, j), rows.column(j), height);
        for (Index k = j + 1; k < first + count; ++k) reflector.apply(r(j, k), rows.column(k));
        tau[j] = reflector.tau;
      }
    }
    if (rest == 0) break;
    const View heads = r.block(first, first + count, count, rest);
    MatrixXd overlaps = zeros(count, count + rest);
    copy(heads, view(overlaps).column_range(count, rest));
    add_product(overlaps, panel.transposed(), rows.block(0, first, height, count + rest));
    const MatrixXd t = block_reflector(overlaps, tau + first);
    const MatrixXd update = product(view(t).transposed(), view(overlaps).column_range(count, rest));
    for (Index j = 0; j < rest; ++j) {
      for (Index i = 0; i < count; ++i) heads(i, j) -= update(i, j);
    }
    add_product(rows.block(0, first + count, height, rest), panel, update, -1);
  }
}

/// Replaces the square upper triangular R by the triangular factor of R stacked on `rows`, which it destroys.
FOLDWISE_OUT_OF_LINE inline void absorb_rows(View r, View rows, RowShape shape = RowShape::full) {
  if (rows.rows == 0) return;
  VectorXd tau(r.cols);
  absorb_panels(r, rows, shape, 24, tau.data());
}

/// The square upper triangular R with R' R = A' A.
inline MatrixXd triangular_factor(MatrixXd a) {
  MatrixXd r = zeros(a.cols(), a.cols());
  absorb_rows(r, a);
  return r;
}

}  // namespace foldwise::detail
