#pragma once

#include <foldwise/detail/solvers/glm/quasi_newton.hpp>

namespace foldwise::detail {

/// Minimises a GLM objective at groups of alphas, which share their passes over the rows and one Hessian. It computes a
/// better or newer Hessian once slow passes have taken as long as that would. A small problem therefore gets Newton's
/// method and a huge one L-BFGS, and neither takes much longer than it would with the best choice.
class GroupSolver {
 public:
  GroupSolver(const GlmObjective& objective, double precision) : objective_(objective), precision_(precision) {}

  /// How many alphas are worth solving together: more than one if passes are bound by memory.
  [[nodiscard]] Index group_size() const {
    constexpr Index cached_elements = 1'000'000;
    const RowBlocks& design = objective_.design();
    const bool is_large = !design.is_sparse() && design.rows() * design.width() > cached_elements;
    return is_large ? std::max<Index>(1, 12 / objective_.outputs()) : 1;
  }

  /// Replaces each column of `points`, which is a start, by the minimum at its alpha.
  void solve(std::span<const double> alphas, View points) {
    std::vector<QuasiNewton> descents;
    descents.reserve(alphas.size());

    for (Index a = 0; a < std::ssize(alphas); ++a)
      descents.emplace_back(objective_, at(alphas, a), to_matrix(points.column_range(a, 1)), precision_);
    renewals_ = 0;
    Indices running = consecutive(std::ssize(alphas));
    while (!running.empty()) {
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
      const Detail detail = moved.empty() ? Detail::none : choose_hessian(descents, moved, pass);
      if (detail != Detail::none) {
        const Index middle = place_in(running, at(moved, std::ssize(moved) / 2));
        hessian_ = GlmHessian(objective_, scores.column_range(middle * outputs, outputs), detail);
      }
      for (const Index a : running) {
        if (detail != Detail::none || (has_hessian() && !at(descents, a).has_hessian()))
          at(descents, a).set_hessian(hessian_, detail == Detail::full && running.size() == 1);
      }
      for (const Index a : moved) at(descents, a).propose();
      erase_where(running, [&](Index a) { return at(descents, a).is_done(); });
    }
    for (Index a = 0; a < std::ssize(alphas); ++a) copy(at(descents, a).point(), points.column_range(a, 1));
  }

 private:
  using Detail = GlmHessian::Detail;
  static constexpr double overhead = 5e3;  ///< The nanoseconds that an iteration takes apart from its pass.

  [[nodiscard]] bool has_hessian() const { return hessian_.detail() != Detail::none; }

  /// Returns the best kind of Hessian that is worth computing now, if any, when a pass takes `pass` nanoseconds.
  Detail choose_hessian(const std::vector<QuasiNewton>& descents, IndexSpan moved, double pass) {
    const QuasiNewton& middle = at(descents, at(moved, std::ssize(moved) / 2));
    const bool is_smooth = objective_.is_smooth(at(descents, moved.front()).alpha());
    const auto cost = [&](Detail detail) { return GlmHessian::nanoseconds(objective_, detail, is_smooth); };
    const bool is_urgent =
        cost(Detail::full) <= overhead || (middle.may_lack_minimum() && cost(Detail::full) < infinity);
    constexpr double passes_when_exact = 4;
    double saving = has_hessian() ? 0 : infinity;
    for (const Index a : moved) saving = std::max(saving, (at(descents, a).passes_to_go() - passes_when_exact) * pass);
    // With kinks a diagonal converges so slowly that the first matrix gets a far larger budget.
    const double budget = is_smooth || has_hessian() ? spent_ : 100 * spent_ + 2e6;

    // The same kind is computed again only a few times, unless it is a matrix and no better kind is possible.
    constexpr Index most_renewals = 3;
    bool is_best = true;
    for (const Detail detail : {Detail::full, Detail::blocks, Detail::diagonal}) {
      if (cost(detail) == infinity) continue;
      const bool may_renew = renewals_ < most_renewals || (is_best && detail != Detail::diagonal);
      is_best = false;
      if (detail < hessian_.detail() || (detail == hessian_.detail() && !may_renew)) continue;
      if (!is_urgent && !(cost(detail) < saving && cost(detail) <= budget)) continue;
      renewals_ = detail == hessian_.detail() ? renewals_ + 1 : 0;
      spent_ = std::max(0.0, spent_ - cost(detail));
      return detail;
    }
    return Detail::none;
  }

  const GlmObjective& objective_;
  double precision_;
  GlmHessian hessian_;
  double spent_ = 0;  ///< The time spent on passes, less that spent on Hessians.
  Index renewals_ = 0;
  Scratch scores_;
};

}  // namespace foldwise::detail
