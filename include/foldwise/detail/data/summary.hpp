#pragma once

#include <foldwise/detail/kernels/product.hpp>
#include <foldwise/detail/kernels/vector_kernels.hpp>
#include <optional>

// Mergeable summaries of weighted rows: their centre, and their scatter about it.
namespace foldwise::detail {

/// The count, weight and mean of some rows. The mean is origin + offset, where the origin is one of the rows: a large
/// common offset then costs no digits, and a constant column has exactly no scatter.
struct Centre {
  explicit Centre(Index columns);

  /// Moves to the mean of both sets of rows. Returns the difference of the two means, scaled so that its outer
  /// product is the scatter between the sets.
  VectorXd merge(const Centre& other);

  [[nodiscard]] double mean(Index j) const { return origin[j] + offset[j]; }

  Index rows = 0;
  double weight = 0;
  double heaviest = 0;  ///< The greatest weight of a row.
  VectorXd origin;
  VectorXd offset;
};

/// Each column's sum of squares.
struct Squares {
  explicit Squares(Index columns) : values(filled(columns, 0)) {}
  static double nanoseconds_per_row(Index columns) { return to_double(columns); }
  static Index least_rows(Index /*columns*/) { return 256; }
  static Index size(Index columns) { return columns; }

  void add_rows(View rows) {
    for (Index j = 0; j < rows.cols; ++j) values[j] += dot(rows.column(j), rows.column(j), rows.rows);
  }
  void add(const Squares& other, const VectorXd& row) {
    for (Index j = 0; j < row.size(); ++j) values[j] += other.values[j] + square(row[j]);
  }
  void clear() { set_zero(values); }

  VectorXd values;
};

/// The cross-products of the columns, in the lower triangle.
struct CrossProducts {
  explicit CrossProducts(Index columns) : values(allocate(columns, columns)) { clear(); }
  static double nanoseconds_per_row(Index columns) {
    return to_double(columns) + product_nanoseconds(square(to_double(columns)) / 2);
  }
  static Index least_rows(Index /*columns*/) { return 640; }
  static Index size(Index columns) { return columns * columns; }

  void add_rows(View rows) { add_product(values, rows.transposed(), rows, 1, Part::lower); }
  void add(const CrossProducts& other, const VectorXd& row, double sign = 1);
  void clear() { set_zero(values); }
  /// `columns` ascend.
  void assign(const CrossProducts& other, IndexSpan columns) { values = select(other.values, columns, columns); }
  [[nodiscard]] double squares(Index j) const { return values(j, j); }

  MatrixXd values;
};

/// The upper triangular R whose R' R is the cross-products. It costs more, but does not square the condition number.
struct Triangle {
  explicit Triangle(Index columns) : values(zeros(columns, columns)) {}
  static double nanoseconds_per_row(Index columns) { return 3 * CrossProducts::nanoseconds_per_row(columns); }
  static Index least_rows(Index columns) { return std::max<Index>(512, 12 * columns); }
  static Index size(Index columns) { return columns * columns; }

  void add_rows(View rows);
  void add(const Triangle& other, VectorXd row);
  void clear() { set_zero(values); }
  void assign(const Triangle& other, IndexSpan columns);

  MatrixXd values;
};

/// `Scatter` is `Squares`, `CrossProducts` or `Triangle`.
template <class Scatter>
struct Summary {
  explicit Summary(Index columns) : centre(columns), scatter(columns) {}

  [[nodiscard]] Index columns() const { return centre.origin.size(); }

  void clear() {
    centre = Centre(columns());
    scatter.clear();
  }

  /// Adds rows with positive `weights`, whose square roots are `roots`. Destroys `rows`.
  FOLDWISE_OUT_OF_LINE void add_rows(View rows, const double* weights, const double* roots) {
    if (rows.rows == 0) return;
    Centre block(rows.cols);
    block.rows = rows.rows;
    block.weight = dot(roots, roots, rows.rows);
    const Index heaviest = std::max_element(weights, weights + rows.rows) - weights;
    block.heaviest = weights[heaviest];
    // Centred rows are orthogonal to `roots`, so centring them this far off their mean adds exactly the scatter
    // between them and the earlier rows.
    const double share = std::sqrt(centre.weight / (centre.weight + block.weight));
    for (Index j = 0; j < rows.cols; ++j) {
      block.origin[j] = rows(heaviest, j);
      block.offset[j] = shifted_dot(rows.column(j), block.origin[j], weights, rows.rows) / block.weight;
    }
    for (Index j = 0; j < rows.cols; ++j) {
      const double difference = (block.origin[j] - centre.origin[j]) + (block.offset[j] - centre.offset[j]);
      recentre(rows.column(j), block.origin[j], block.offset[j] - share * difference, 1, roots, rows.rows);
    }
    centre.merge(block);
    scatter.add_rows(rows);
  }

  /// Never subtracts, so neither offsets nor outliers cancel.
  FOLDWISE_OUT_OF_LINE void merge(const Summary& other) {
    if (other.centre.rows == 0) return;
    if (centre.rows == 0) {
      *this = other;
    } else {
      scatter.add(other.scatter, centre.merge(other.centre));
    }
  }

  /// Merges the ascending `chosen` columns of a summary that may have more.
  void merge(const Summary& other, IndexSpan chosen) {
    if (other.columns() == columns()) return merge(other);
    Summary narrow(columns());
    narrow.centre = other.centre;
    narrow.centre.origin = select(other.centre.origin, chosen);
    narrow.centre.offset = select(other.centre.offset, chosen);
    narrow.scatter.assign(other.scatter, chosen);
    merge(narrow);
  }

  Centre centre;
  Scatter scatter;
};

using SquareSummary = Summary<Squares>;
using MomentSummary = Summary<CrossProducts>;
using FactorSummary = Summary<Triangle>;

/// Rows whose summaries can be had for less than a pass over them.
class SharedRows {
 public:
  SharedRows() = default;
  SharedRows(const SharedRows&) = delete;
  SharedRows& operator=(const SharedRows&) = delete;
  virtual ~SharedRows() = default;

  [[nodiscard]] virtual Index count() const = 0;
  [[nodiscard]] virtual Indices rows() const = 0;
  /// The summaries of the leading `features` features and the targets, or nothing if the rows have to be read after
  /// all.
  [[nodiscard]] virtual std::optional<MomentSummary> moments(Index features) const = 0;
  [[nodiscard]] virtual std::optional<FactorSummary> factor(Index features) const = 0;
};

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/data/summary.ipp>
#endif
