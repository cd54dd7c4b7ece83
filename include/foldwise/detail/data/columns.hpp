#pragma once

#include <foldwise/detail/data/row_entries.hpp>
#include <foldwise/detail/data/summary.hpp>
#include <memory>

namespace foldwise::detail {

/// Coordinates for columns: a value x of column j stands as ((x - origin[j]) - offset[j]) scale[j]. The point is kept
/// in two parts so that a large common offset costs no digits.
struct Centring {
  VectorXd origin;
  VectorXd offset;
  VectorXd scale;
};

/// One column of a `Columns`: the stored values less `shift` times the roots of the weights.
struct ColumnEntries {
  const std::int32_t* rows = nullptr;  ///< Null if every row is stored, in order.
  const double* values = nullptr;
  Index count = 0;
  double shift = 0;
  double overlap = 0;  ///< The stored values times the roots of the weights; needed only if some column is shifted.
};

/// The matrix A of some rows' features in a `Centring`, each row times the root of its weight. It is never formed
/// whole.
class Columns {
 public:
  Columns() = default;
  Columns(const Columns&) = delete;
  Columns& operator=(const Columns&) = delete;
  virtual ~Columns() = default;

  /// R' A, with a column for every feature.
  [[nodiscard]] virtual MatrixXd correlate(ConstView r) const = 0;
  /// R' A[:, columns]
  [[nodiscard]] virtual MatrixXd correlate(ConstView r, IndexSpan columns) const = 0;
  /// result += factor A[:, columns] W
  virtual void add_combination(View result, IndexSpan columns, ConstView w, double factor) const = 0;
  /// gradient += A' r, and then returns A (scales gradient), over every feature. Sparse columns need one pass for both.
  [[nodiscard]] virtual VectorXd correlate_and_combine(const VectorXd& r, const VectorXd& scales,
                                                       VectorXd& gradient) const {
    add_scaled(gradient.data(), 1, correlate(r).data(), gradient.size());
    VectorXd step(gradient.size());
    set_products(step.data(), gradient.data(), scales.data(), step.size());
    VectorXd image = filled(r.size(), 0);
    add_combination(image, consecutive(step.size()), step, 1);
    return image;
  }

  /// A[:, a]' A[:, b]
  [[nodiscard]] virtual MatrixXd cross(IndexSpan a, IndexSpan b) const = 0;
  /// The lower triangle of A A'.
  [[nodiscard]] virtual MatrixXd row_gram() const = 0;
  /// Valid until `scratch` is used again.
  [[nodiscard]] virtual ColumnEntries entries(Index column, Scratch& scratch) const = 0;
};

/// What a sparse X does from its entries alone. `weights` and `roots` go with `rows`, which may repeat.
class SparseOperations {
 public:
  SparseOperations() = default;
  SparseOperations(const SparseOperations&) = delete;
  SparseOperations& operator=(const SparseOperations&) = delete;
  virtual ~SparseOperations() = default;

  [[nodiscard]] virtual Index nonzeros() const = 0;
  /// A column that is over half full counts as dense, and the others as bands. The first call arranges those by rows.
  [[nodiscard]] virtual const RowLayout& layout() const = 0;
  virtual void add_entries(IndexSpan rows, RowEntries& entries) const = 0;
  [[nodiscard]] virtual SquareSummary summarise(IndexSpan rows, const VectorXd& weights) const = 0;
  [[nodiscard]] virtual std::unique_ptr<Columns> columns(IndexSpan rows, const VectorXd& roots,
                                                         const Centring& centring) const = 0;
};

}  // namespace foldwise::detail
