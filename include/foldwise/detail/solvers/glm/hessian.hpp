#pragma once

#include <foldwise/detail/solvers/glm/objective.hpp>

namespace foldwise::detail {

/// The Hessian of the loss at a point, or an estimate of it.
class GlmHessian {
 public:
  static constexpr Index largest_matrix = 2500;

  /// From cheapest to best.
  enum class Detail : std::uint8_t {
    none,
    diagonal,  ///< The columns' lengths, at the rows' mean curvature.
    sampled,   ///< One block per output, from a sample of the rows.
    blocks,    ///< One block per output.
    full,
  };

  /// Infinite if that detail is of no use, or too large to hold.
  static double nanoseconds(const GlmObjective& objective, Detail detail, bool is_smooth) {
    if (detail == Detail::diagonal) return 0;
    const double outputs = to_double(objective.outputs());
    const Index side = detail == Detail::full ? objective.size() : objective.width();
    const double factoring = product_nanoseconds(square(to_double(side)) * to_double(objective.size()) / 3);
    const double gram = objective.design().gram_nanoseconds();
    if (side * objective.size() > largest_matrix * largest_matrix) return infinity;
    if (detail == Detail::full) return gram * outputs * (outputs + 1) / 2 + factoring;
    if (outputs > 1 && !is_smooth) return infinity;
    if (detail == Detail::blocks) return outputs > 1 ? gram * outputs + factoring : infinity;
    return stride(objective) > 2 ? gram * outputs / to_double(stride(objective)) + factoring : infinity;
  }

  /// At the point where the rows have these `scores`.
  GlmHessian(const GlmObjective& objective, ConstView scores, Detail detail)
      : detail_(detail), diagonal_(objective.size()) {
    const Index width = objective.width();
    if (detail == Detail::full) blocks_.push_back(zeros(objective.size(), objective.size()));
    objective.loss().curvatures(0, scores, detail == Detail::full, [&](Index k, Index l, const VectorXd& curvatures) {
      if (k == l) {
        const double mean = sum_of(curvatures) / objective.problem().weight();
        for (Index j = k * width; j < (k + 1) * width; ++j) diagonal_[j] = mean * square(objective.lengths()[j]);
      }
      if (detail == Detail::diagonal) return;
      MatrixXd block = objective.design().gram(curvatures, detail == Detail::sampled ? stride(objective) : 1);
      if (k != l) set_scaled(block.data(), -1, block.data(), block.size());
      if (k == l && !objective.problem().fit_intercept()) block(width - 1, width - 1) = 1;
      // A sample can miss the few rows in which a feature varies.
      for (Index j = 0; detail == Detail::sampled && j < width; ++j)
        block(j, j) = std::max(block(j, j), diagonal_[k * width + j] / 4);
      if (detail == Detail::full) return copy(block, view(blocks_[0]).block(k * width, l * width, width, width));
      blocks_.push_back(std::move(block));
    });
    if (detail == Detail::full) mirror_lower(blocks_[0]);
  }

  [[nodiscard]] Detail detail() const { return detail_; }
  [[nodiscard]] const VectorXd& diagonal() const { return diagonal_; }
  /// The blocks along the diagonal: none, one per output, or one in all.
  [[nodiscard]] const std::vector<MatrixXd>& blocks() const { return blocks_; }

 private:
  static Index stride(const GlmObjective& objective) {
    return objective.design().is_sparse() ? 1
                                          : objective.design().rows() / std::max<Index>(4000, 50 * objective.width());
  }

  Detail detail_;
  VectorXd diagonal_;
  std::vector<MatrixXd> blocks_;
};

}  // namespace foldwise::detail
