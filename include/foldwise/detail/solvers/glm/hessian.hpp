#pragma once

#include <foldwise/detail/solvers/glm/objective.hpp>

namespace foldwise::detail {

/// The Hessian of the loss at a point, or an estimate of it.
class GlmHessian {
 public:
  /// The side of the largest matrix that is worth factoring. It takes 50 MB.
  static constexpr Index largest_matrix = 2500;

  /// The kinds of Hessian, from the cheapest to the best.
  enum class Detail : std::uint8_t {
    none,
    diagonal,  ///< The columns' lengths, at the rows' mean curvature.

    blocks,  ///< One block per output.
    full,
  };

  /// Estimates the time to compute and factor a Hessian. It is infinite if that kind is of no use, or is too large.
  static double nanoseconds(const GlmObjective& objective, Detail detail, bool is_smooth) {
    if (detail == Detail::diagonal) return 0;
    const double outputs = to_double(objective.outputs());
    const Index side = detail == Detail::full ? objective.size() : objective.width();
    const double factoring = product_nanoseconds(square(to_double(side)) * to_double(objective.size()) / 3);
    const double gram = objective.design().gram_nanoseconds();
    if (side * objective.size() > largest_matrix * largest_matrix) return infinity;
    if (detail == Detail::full) return gram * outputs * (outputs + 1) / 2 + factoring;
    return outputs > 1 && is_smooth ? gram * outputs + factoring : infinity;
  }

  GlmHessian() = default;

  /// Computes the Hessian at the point where the rows have these `scores`.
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
      MatrixXd block = objective.design().gram(curvatures);
      if (k != l) set_scaled(block.data(), -1, block.data(), block.size());
      if (k == l && !objective.problem().fit_intercept()) block(width - 1, width - 1) = 1;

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
  Detail detail_ = Detail::none;
  VectorXd diagonal_;
  std::vector<MatrixXd> blocks_;
};

}  // namespace foldwise::detail
