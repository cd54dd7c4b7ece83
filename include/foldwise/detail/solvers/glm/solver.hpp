#pragma once

#include <foldwise/detail/solvers/glm/quasi_newton.hpp>

namespace foldwise::detail {

/// Minimises a GLM objective at groups of alphas, which share their passes over the rows and one Hessian. A
/// better or newer Hessian is bought once slow passes have cost as much as it does. So a small problem gets Newton's
/// method, a huge one L-BFGS, and none pays much more than it would with the best choice.
class GlmSolver {
 public:
  GlmSolver(const GlmObjective& objective, double resolution) : objective_(objective), precision_(resolution) {}

  /// How many alphas are worth solving together: more than one if passes are bound by memory.
  [[nodiscard]] Index group_size() const {
    const bool is_large =
        !objective_.design().is_sparse() && objective_.design().rows() * objective_.width() > 1'000'000;
    return is_large ? std::max<Index>(1, 12 / objective_.outputs()) : 1;
  }

  /// Replaces each of `points`, a starting point, by the minimum at its alpha.
  void solve(std::span<const double> alphas, std::span<VectorXd> points) {
    std::vector<QuasiNewton> descents;
    descents.reserve(alphas.size());
    for (Index a = 0; a < std::ssize(alphas); ++a)
      descents.emplace_back(objective_, at(alphas, a), at(points, a), precision_);
    renewals_ = 0;
    Indices running = consecutive(std::ssize(alphas));
    for (bool is_first = true; !running.empty(); is_first = false) {
      objective_.problem().data().poll();
      MatrixXd trials(objective_.size(), std::ssize(running));
      for (Index k = 0; k < trials.cols(); ++k)
        std::copy_n(at(descents, at(running, k)).trial().data(), trials.rows(), &trials(0, k));
      const Index outputs = objective_.outputs();
      const View scores = scores_.block(objective_.design().rows(), trials.cols() * outputs);
      const MatrixXd results = objective_.losses(trials, scores);
      const double pass = overhead + objective_.design().pass_nanoseconds(scores.cols);
      spent_ += pass;
      Indices moved;
      for (Index k = 0; k < trials.cols(); ++k) {
        if (at(descents, at(running, k)).observe(&results(0, k))) moved.push_back(at(running, k));
      }
      const Detail detail = moved.empty() ? Detail::none : buy_hessian(descents, moved, pass);
      if (detail != Detail::none) {
        const Index middle =
            std::find(running.begin(), running.end(), at(moved, std::ssize(moved) / 2)) - running.begin();
        hessian_.emplace(objective_, scores.column_range(middle * outputs, outputs), detail);
      }
      for (const Index a : running) {
        if (detail != Detail::none || is_first)
          at(descents, a).set_hessian(hessian_.value(), detail == Detail::full && running.size() == 1);
      }
      for (const Index a : moved) at(descents, a).propose();
      erase_where(running, [&](Index a) { return at(descents, a).is_done(); });
    }
    for (Index a = 0; a < std::ssize(alphas); ++a) at(points, a) = at(descents, a).point();
  }

 private:
  using Detail = GlmHessian::Detail;
  static constexpr double overhead = 5e3;

  /// The Hessian that is worth computing now, if any, when a pass takes `pass` nanoseconds.
  Detail buy_hessian(const std::vector<QuasiNewton>& descents, IndexSpan moved, double pass) {
    const QuasiNewton& middle = at(descents, at(moved, std::ssize(moved) / 2));
    const bool is_smooth = objective_.is_smooth(at(descents, moved.front()).alpha());
    const auto price = [&](Detail detail) { return GlmHessian::nanoseconds(objective_, detail, is_smooth); };
    const bool is_urgent =
        price(Detail::full) <= overhead || (middle.may_lack_minimum() && price(Detail::full) < infinity);
    double saving = hessian_ ? 0 : infinity;  // even with the exact Hessian, a few passes would remain
    for (const Index a : moved) saving = std::max(saving, (at(descents, a).passes_to_go() - 4) * pass);

    // The best that is affordable. Past the first, it must be an improvement, or the best there is.
    Detail choice = Detail::none;
    bool could_improve = false;
    for (const Detail detail : {Detail::full, Detail::blocks, Detail::sampled, Detail::diagonal}) {
      if (price(detail) == infinity) continue;
      // With corners a diagonal is poor enough that a matrix is worth a long wait.
      const bool is_affordable = is_urgent || (price(detail) < saving &&
                                               price(detail) <= (is_smooth || hessian_ ? spent_ : 100 * spent_ + 2e6));
      const bool is_progress =
          !hessian_ || detail > hessian_->detail() ||
          (detail == hessian_->detail() && (renewals_ < 3 || (!could_improve && detail != Detail::diagonal)));
      if (is_affordable && is_progress) choice = std::max(choice, detail);
      could_improve = true;
    }
    if (choice == Detail::none) return choice;
    renewals_ = hessian_ && choice == hessian_->detail() ? renewals_ + 1 : 0;
    spent_ = std::max(0.0, spent_ - price(choice));
    return choice;
  }

  const GlmObjective& objective_;
  double precision_;
  std::optional<GlmHessian> hessian_;
  double spent_ = 0;  ///< On passes, and not yet matched by spending on Hessians.
  Index renewals_ = 0;
  Scratch scores_;
};

}  // namespace foldwise::detail
