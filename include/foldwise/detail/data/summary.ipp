#include <foldwise/detail/algebra/householder.hpp>
#include <foldwise/detail/data/summary.hpp>
#include <foldwise/detail/kernels/simd.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY Centre::Centre(Index columns) : origin(filled(columns, 0)), offset(origin) {}

FOLDWISE_ENTRY VectorXd Centre::merge(const Centre& other) {
  VectorXd mean_difference(origin.size());
  const double total = weight + other.weight;
  const double root = std::sqrt(weight * (other.weight / total));
  for (Index j = 0; j < origin.size(); ++j) {
    const double difference = (other.origin[j] - origin[j]) + (other.offset[j] - offset[j]);
    mean_difference[j] = root * difference;
    if (other.weight > weight) {
      origin[j] = other.origin[j];
      offset[j] = other.offset[j] - difference * (weight / total);
    } else {
      offset[j] += difference * (other.weight / total);
    }
  }
  rows += other.rows;
  heaviest = std::max(heaviest, other.heaviest);
  weight = total;
  return mean_difference;
}

FOLDWISE_ENTRY void CrossProducts::add(const CrossProducts& other, const VectorXd& row, double sign) {
  for (Index j = 0; j < row.size(); ++j) {
    for_each_pack(row.size() - j, [sign, to = &values(j, j), from = &other.values(j, j),
                                   x = &row[j]]<class P>(Index i) FOLDWISE_INLINE {
      P::load(to + i)
          .plus_product(P::all(sign), P::load(from + i).plus_product(P::all(x[0]), P::load(x + i)))
          .store(to + i);
    });
  }
}

FOLDWISE_ENTRY void Triangle::add_rows(View rows) {
  constexpr Index most_rows = 256;
  const Index parts = divide_up(rows.rows, most_rows);
  for (Index part = 0; part < parts; ++part) {
    const Index first = rows.rows * part / parts;
    absorb_rows(values, rows.row_range(first, rows.rows * (part + 1) / parts - first));
  }
}

FOLDWISE_ENTRY void Triangle::add(const Triangle& other, VectorXd row) {
  // Rotating the extra row in first leaves a triangle, whose zeros save two thirds of the work.
  MatrixXd rows = other.values;
  std::vector<Rotation> rotations(to_size(row.size()));
  for (Index j = 0; j < row.size(); ++j) {
    for (Index i = 0; i < j; ++i) at(rotations, i).apply(rows(i, j), row[j]);
    at(rotations, j) = Rotation::eliminating(rows(j, j), row[j]);
  }
  absorb_rows(values, rows, RowShape::upper_triangular);
}

FOLDWISE_ENTRY void Triangle::assign(const Triangle& other, IndexSpan columns) {
  values = triangular_factor(select_columns(other.values, columns));
}

}  // namespace foldwise::detail
