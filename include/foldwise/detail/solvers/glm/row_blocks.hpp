#pragma once

#include <foldwise/detail/data/banded_moments.hpp>
#include <foldwise/detail/solvers/common/centred_problem.hpp>

namespace foldwise::detail {

/// The matrix [X 1] of some of a problem's features, centred but not weighted, for solvers that reweight the rows at
/// every step. Without an intercept the last column is zero. Dense rows go a block at a time, so that a block serves
/// both products of a gradient while it is in cache; sparse rows are all one block.
class RowBlocks {
 public:
  /// With `keep`, dense blocks of modest total size are read only once.
  RowBlocks(const CentredProblem& problem, Indices features, bool keep)
      : problem_(problem),
        features_(std::move(features)),
        rows_(problem.set().row_indices()),
        sparse_(problem.data().is_sparse() ? &problem.unweighted_columns() : nullptr),
        height_(sparse_ != nullptr
                    ? rows()
                    : std::min(rows(), width() > 1000 ? 384 : std::clamp<Index>(32768 / width() / 48 * 48, 96, 960))),
        ones_(filled(height_, 1)) {
    const double bytes = bytes_of(rows(), width());
    if (!keep || sparse_ != nullptr || bytes > std::min(256e6, static_cast<double>(problem.data().memory_limit)))
      return;
    kept_ = allocate(height_, width() * blocks());
    parallel_for(blocks(), threads_for(blocks(), bytes / 8), [&](Index index, Index /*worker*/) {
      read(index, view(kept_).block(0, index * width(), height(index), width()));
    });
  }

  [[nodiscard]] const Indices& features() const { return features_; }
  [[nodiscard]] Index rows() const { return std::ssize(rows_); }
  [[nodiscard]] Index width() const { return std::ssize(features_) + 1; }
  [[nodiscard]] bool is_sparse() const { return sparse_ != nullptr; }

  /// A rough time for one `pass` with that many columns.
  [[nodiscard]] double pass_nanoseconds(Index columns) const {
    const double k = to_double(columns);
    return to_double(rows()) * 6 * k +
           (is_sparse() ? entries() * (1 + k) : entries() * (0.7 + product_nanoseconds(2 * k)));
  }

  [[nodiscard]] double gram_nanoseconds() const {
    if (has_cheap_moments())
      return to_double(rows()) * problem_.data().layout().nanoseconds_per_row() +
             8 * square(to_double(problem_.features()));
    if (is_sparse()) return 8 * to_double(problem_.data().nonzeros()) + entries() * to_double(width()) / 4;
    return entries() * (1.5 + product_nanoseconds(to_double(width()) / 2));
  }

  /// Computes the scores S = [X 1] W, lets `visit(first_row, S, totals)` turn each block of them into R, and returns
  /// [X 1]' R with a further row: what the visits added to `totals`.
  [[nodiscard]] MatrixXd pass(ConstView w, Callback<void(Index, View, View)> visit) const {
    const Index m = width() - 1;
    return sum_chunks(m + 2, w.cols, blocks(), pass_nanoseconds(w.cols), [&](Index index, View sum, Scratch& scratch) {
      MatrixXd scores = zeros(height(index), w.cols);
      const ConstView block = dense_block(index, scratch);
      add_scores(scores, block, w);
      visit(index * height_, scores, sum.row_range(m + 1, 1));
      if (!is_sparse()) return add_product(sum.row_range(0, m + 1).transposed(), view(scores).transposed(), block);
      copy(view(sparse_->correlate(scores, features_)).transposed(), sum);
      for (Index k = 0; k < w.cols; ++k) sum(m, k) = intercept() * dot(&scores(0, k), ones_.data(), rows());
    });
  }

  /// [X 1] W
  [[nodiscard]] MatrixXd scores(ConstView w) const {
    MatrixXd result = zeros(rows(), w.cols);
    for_each_block(w.cols, [&](Index first_row, Index count, ConstView block) {
      add_scores(view(result).row_range(first_row, count), block, w);
    });
    return result;
  }

  /// Calls `visit(first_row, count, block)` in parallel. The block is for `add_scores`.
  void for_each_block(Index columns, Callback<void(Index, Index, ConstView)> visit) const {
    const Index threads = threads_for(blocks(), pass_nanoseconds(columns));
    std::vector<Scratch> scratch(to_size(threads));
    parallel_for(blocks(), threads, [&](Index index, Index worker) {
      visit(index * height_, height(index), dense_block(index, at(scratch, worker)));
    });
  }

  /// scores += the block times W. W may lack rows before its last, which then count as zero.
  void add_scores(View scores, ConstView block, ConstView w) const {
    const Index m = w.rows - 1;
    if (is_sparse()) {
      sparse_->add_combination(scores, slice(features_, 0, m), w.row_range(0, m), 1);
    } else {
      add_product(scores, block.column_range(0, m), w.row_range(0, m));
    }
    for (Index k = 0; k < w.cols; ++k) add_scaled(scores.column(k), intercept() * w(m, k), ones_.data(), scores.rows);
  }

  /// Returns [X 1]' diag(weights) [X 1], for weights that are not negative.
  [[nodiscard]] MatrixXd gram(const VectorXd& weights) const {
    if (has_cheap_moments()) return gram_from_moments(weights);
    const VectorXd roots = square_roots(weights);
    const auto add_block = [&](Index index, View sum, Scratch& scratch) {
      const ConstView block = dense_block(index, scratch);
      const View weighted = scratch.block(block.rows, block.cols);
      for (Index j = 0; j < block.cols; ++j)
        set_products(weighted.column(j), block.column(j), &roots[index * height_], block.rows);
      add_product(sum, weighted.transposed(), weighted, 1, Part::lower);
    };
    MatrixXd result =
        is_sparse() ? sparse_gram(roots) : sum_chunks(width(), width(), blocks(), gram_nanoseconds(), add_block);
    mirror_lower(result);
    return result;
  }

 private:
  [[nodiscard]] Index blocks() const { return divide_up(rows(), height_); }
  [[nodiscard]] Index height(Index block) const { return std::min(height_, rows() - block * height_); }
  [[nodiscard]] double intercept() const { return problem_.fit_intercept() ? 1 : 0; }

  [[nodiscard]] double entries() const {
    const double density = is_sparse() ? to_double(problem_.data().nonzeros()) /
                                             to_double(problem_.data().rows() * (problem_.features() + 1))
                                       : 1;
    return density * to_double(rows() * width());
  }

  void read(Index index, View block) const {
    problem_.data().read(slice(rows_, index * height_, height_), features_, problem_.centring(), ones_.data(),
                         block.column_range(0, width() - 1));
    std::fill_n(block.column(width() - 1), block.rows, intercept());
  }

  /// The block is empty if X is sparse.
  ConstView dense_block(Index index, Scratch& scratch) const {
    if (is_sparse()) return {};
    if (kept_.size() > 0) return view(kept_).block(0, index * width(), height(index), width());
    const View block = scratch.block(height(index), width());
    read(index, block);
    return block;
  }

  /// Whether X is a tall table, whose products are best summed row by row for all the features at once.
  [[nodiscard]] bool has_cheap_moments() const {
    const Dataset& data = problem_.data();
    if (!is_sparse() || !problem_.is_small(data.features(), data.features())) return false;
    return (data.is_banded() || (suits_moments(data, rows()) && 4 * width() > data.features())) &&
           data.layout().is_sparse;
  }

  [[nodiscard]] MatrixXd gram_from_moments(const VectorXd& weights) const {
    MatrixXd result = banded_gram(problem_.data(), rows_, weights, problem_.centring(), features_);
    for (Index k = 0; !problem_.fit_intercept() && k < width(); ++k)
      result(k, width() - 1) = result(width() - 1, k) = 0;
    return result;
  }

  [[nodiscard]] MatrixXd sparse_gram(const VectorXd& roots) const {
    const Index m = width() - 1;
    const std::unique_ptr<Columns> weighted = make_columns(problem_.data(), rows_, roots, problem_.centring());
    MatrixXd result = zeros(m + 1, m + 1);
    copy(view(weighted->cross(features_, features_)), result);
    if (problem_.fit_intercept()) {
      copy(view(weighted->correlate(roots, features_)), view(result).row_range(m, 1));
      result(m, m) = dot(roots, roots);
    }
    return result;
  }

  const CentredProblem& problem_;
  Indices features_;
  IndexSpan rows_;
  const Columns* sparse_;
  Index height_;
  VectorXd ones_;
  MatrixXd kept_;
};

}  // namespace foldwise::detail
