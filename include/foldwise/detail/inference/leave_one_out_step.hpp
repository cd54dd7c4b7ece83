#pragma once

#include <foldwise/detail/solvers/glm/row_blocks.hpp>
#include <foldwise/detail/solvers/lasso/cholesky_factor.hpp>

namespace foldwise::detail {

/// Estimates each row's score when it is left out, by one Newton step on the support from the fit on all rows (Rad and
/// Maleki, arXiv:1801.10243). For a row x whose loss has slope g and curvature c, and with q = x' H^-1 x, the score
/// moves by q g / (1 - q c).
///
/// Within a segment of the path, the entries of H are held fixed. Each feature that enters or leaves the support then
/// changes H^-1 by one outer product, so one pass over the rows serves the whole segment.
class LeaveOneOutStep {
 public:
  /// A null `loss` stands for the mean squared error, whose penalty is proportional to the number of rows. `fits` has
  /// one column for each of the descending `alphas`.
  LeaveOneOutStep(const CentredProblem& problem, const ElasticNetPenalty& penalty, const Loss* loss,
                  const LinearFits& fits, std::span<const double> alphas)
      : problem_(problem), penalty_(penalty), loss_(loss), alphas_(alphas), levels_(fits.levels) {
    // The features are ordered by first entry, so that early alphas need only the leading ones.
    Indices order;
    std::vector<char> has_entered(fits.features.size(), 0);
    for (Index a = 0; a < fits.size(); ++a) {
      for (Index i = 0; i < fits.centre.size(); ++i) {
        if (fits.coefficients(i, a) == 0 || at(has_entered, i) != 0) continue;
        at(has_entered, i) = 1;
        order.push_back(i);
      }
      extents_.push_back(std::ssize(order));
    }
    features_ = select(fits.features, order);
    coefficients_ = select_rows(fits.coefficients, order);
  }

  /// Rows x alphas. It is not finite where the step does not exist, as at a leverage of 1, or cannot be trusted.
  [[nodiscard]] MatrixXd scores() const {
    MatrixXd result = allocate(problem_.rows(), std::ssize(alphas_));
    for (Index first = 0; first < result.cols(); first = segment_end(first))
      solve_segment(first, segment_end(first), result);
    return result;
  }

 private:
  /// The limits within which a row's step is trusted.
  struct StepLimits {
    double least_remaining;  ///< The least value of 1 - leverage.
    double longest_step;     ///< The greatest change of the row's score.
  };

  /// The step assumes that the support stays as it is. Of s features, about sqrt(s) come or go, each with a leverage of
  /// h / s, and that changes 1 / (1 - h) by the share h / (1 - h) / sqrt(s). It also assumes that the other rows'
  /// curvatures stay, while their scores move by about 1 / sqrt(s) of the row's own step, and less if s exceeds the
  /// rows.
  [[nodiscard]] StepLimits limits_at(Index a) const {
    constexpr double support_error = 0.05;
    constexpr double score_move = 0.3;
    const double* w = view(coefficients_).column(a);
    const Index support = coefficients_.rows() - std::count(w, w + coefficients_.rows(), 0.0);
    const double size = to_double(support + 1);
    const double rows = to_double(problem_.rows());
    const bool has_kinks = at(alphas_, a) * penalty_.settings().l1_ratio > 0 || penalty_.settings().positive;
    return {.least_remaining = has_kinks ? 1 / (1 + support_error * std::sqrt(std::min(size, rows))) : 1e-6,
            .longest_step = is_mean_square() ? infinity : score_move * std::sqrt(size) * std::max(1.0, size / rows)};
  }

  [[nodiscard]] bool is_mean_square() const { return loss_ == nullptr; }

  /// The first and second derivatives of the loss, for a run of rows that have these `scores`.
  void derivatives(Index first_row, std::span<const double> scores, double* slopes, double* curvatures) const {
    const Index count = std::ssize(scores);
    std::copy_n(scores.data(), count, slopes);
    if (is_mean_square()) {
      add_scaled(slopes, -1, problem_.data().y.data + first_row, count);
      std::fill_n(curvatures, count, 1.0);
    } else {
      loss_->value_and_slopes(first_row, {slopes, count, 1, 1, 0});
      loss_->curvatures(first_row, {scores.data(), count, 1, 1, 0}, false,
                        [&](Index, Index, const VectorXd& values) { std::copy_n(values.data(), count, curvatures); });
    }
  }

  [[nodiscard]] bool is_lasso() const { return is_mean_square() && penalty_.settings().l1_ratio == 1; }

  /// Returns the end of the segment that starts at alpha `first`. The lasso's H never changes. Any other H changes
  /// slowly, which is harmless while leverages are small, so a segment needs 100 rows per feature.
  [[nodiscard]] Index segment_end(Index first) const {
    constexpr double most_fall = 4;
    const Index count = std::ssize(alphas_);
    if (is_lasso()) return count;
    Index end = first + 1;
    while (end < count && problem_.rows() >= 100 * (at(extents_, end) + 1) &&
           (at(alphas_, first) <= most_fall * at(alphas_, end) || are_alike(first, end)))
      ++end;
    return end;
  }

  /// Whether two alphas' solutions are within a fifth of each other.
  [[nodiscard]] bool are_alike(Index a, Index b) const {
    double change = 0;
    double size = 0;
    for (Index i = 0; i < coefficients_.rows(); ++i) {
      const double length = problem_.norms()[at(features_, i)];
      change += square(length * (coefficients_(i, b) - coefficients_(i, a)));
      size += square(length * coefficients_(i, a));
    }
    return 25 * change <= size;
  }

  /// Alpha `a`'s coefficients for the leading `count` features, and its intercept.
  [[nodiscard]] VectorXd solution(Index a, Index count) const {
    VectorXd x = filled(count + 1, levels_[a]);
    std::copy_n(view(coefficients_).column(a), count, x.data());
    return x;
  }

  void solve_segment(Index first, Index end, View result) const {
    const Index m = at(extents_, end - 1);
    const Index middle = (first + end) / 2;
    const RowBlocks design(problem_, Indices(features_.begin(), features_.begin() + m), false);
    VectorXd curvatures = filled(problem_.rows(), 1);
    WorkingSet set{consecutive(m + 1), {}, {}, 0};
    if (is_mean_square() && problem_.set().has_moments()) {
      set.gram = gram_from_moments(m);
    } else {
      const MatrixXd scores = design.scores(view(solution(middle, m)));
      VectorXd slopes(curvatures.size());
      derivatives(0, {scores.data(), to_size(scores.size())}, slopes.data(), curvatures.data());
      set.gram = design.gram(curvatures);
    }
    std::vector<double> signs;
    const std::vector<MatrixXd> panels = follow_support(set, first, end, signs);
    VectorXd leverage_scales = filled(end - first, 1);
    if (!is_lasso() && end - first > 1) rescale(design, first, leverage_scales);
    design.for_each_block(m, [&](Index first_row, Index count, ConstView block) {
      VectorXd q = filled(count, 0);
      VectorXd slopes(count);
      VectorXd own(count);
      Index a = first;
      const double* sign = signs.data();
      for (const MatrixXd& panel : panels) {
        MatrixXd images = zeros(count, panel.cols());
        design.add_scores(images, block, panel);
        for (Index k = 0; k < images.cols(); ++k) {
          double* image = &images(0, k);
          if (sign[k] != 0) {
            set_products(image, image, image, count);
            add_scaled(q.data(), sign[k], image, count);
            continue;
          }
          const double* penalty_step = is_mean_square() ? &images(0, ++k) : nullptr;
          derivatives(first_row, {image, to_size(count)}, slopes.data(), own.data());
          const double scale = leverage_scales[a - first];
          const StepLimits limits = limits_at(a);
          double* moved = &result(first_row, a++);
          for (Index i = 0; i < count; ++i) {
            const double remaining = 1 - scale * q[i] * own[i];
            const double step =
                (scale * q[i] * slopes[i] + (penalty_step != nullptr ? penalty_step[i] : 0)) / remaining;
            const bool is_trusted = remaining > limits.least_remaining && std::abs(step) <= limits.longest_step;
            moved[i] = is_trusted ? image[i] + step : not_a_number;
          }
        }
        sign += panel.cols();
      }
    });
  }

  [[nodiscard]] MatrixXd gram_from_moments(Index m) const {
    MatrixXd gram = zeros(m + 1, m + 1);
    const IndexSpan used = slice(features_, 0, m);
    copy(view(select(view(problem_.gram(consecutive(problem_.features()))), used, used)), gram);
    gram(m, m) = problem_.fit_intercept() ? problem_.weight() : 0;
    return gram;
  }

  /// Sets a factor for each alpha's leverages, which makes up for holding H fixed. It is the mean ratio of the diagonal
  /// of H in mid-segment to that at the alpha, both estimated from the rows' mean curvature.
  void rescale(const RowBlocks& design, Index first, VectorXd& scales) const {
    const Index m = design.width() - 1;
    MatrixXd solutions(m + 1, scales.rows());
    for (Index a = 0; a < scales.rows(); ++a) copy(view(solution(first + a, m)), view(solutions).column_range(a, 1));
    const MatrixXd scores = is_mean_square() ? zeros(1, scales.rows()) : design.scores(solutions);
    VectorXd slopes(scores.rows());
    VectorXd curvatures(scores.rows());
    VectorXd sizes(scales.rows());
    for (Index a = 0; a < sizes.size(); ++a) {
      derivatives(0, {&scores(0, a), to_size(scores.rows())}, slopes.data(), curvatures.data());
      sizes[a] = sum_of(curvatures) / to_double(curvatures.size());
    }
    const Index middle = sizes.size() / 2;
    for (Index a = 0; a < sizes.size(); ++a) {
      double sum = sizes[middle] / sizes[a];
      for (Index i = 0; i < m; ++i) {
        const Index j = at(features_, i);
        const auto diagonal = [&](Index b) {
          return sizes[b] * square(problem_.norms()[j]) + at(alphas_, first + b) * penalty_.l2(j);
        };
        sum += diagonal(middle) / diagonal(a);
      }
      scales[a] = sum / to_double(m + 1);
    }
  }

  /// Returns the vectors to multiply the rows by, in panels of a few alphas, with the intercept's row last. For each
  /// alpha they are: the vectors whose outer products, with these `signs`, update H^-1 to its support; its solution;
  /// and, for a mean square, the step caused by one row's share of the penalty. The last two have the sign 0.
  std::vector<MatrixXd> follow_support(const WorkingSet& set, Index first, Index end,
                                       std::vector<double>& signs) const {
    constexpr std::size_t panel_width = 44;
    const Index m = std::ssize(set.features) - 1;
    CholeskyFactor factor(set);
    VectorXd ridge = filled(m + 1, 0);
    for (Index i = 0; i < m; ++i) ridge[i] = at(alphas_, (first + end) / 2) * penalty_.l2(at(features_, i));
    factor.set_ridge(ridge);
    std::vector<MatrixXd> panels;
    std::vector<VectorXd> vectors;
    const auto add = [&](VectorXd vector, double sign) {
      vectors.push_back(std::move(vector));
      signs.push_back(sign);
    };
    if (problem_.fit_intercept()) add(factor.append_orthogonalised(m), 1);
    for (Index a = first; a < end; ++a) {
      const Index extent = at(extents_, a);
      std::vector<char> is_active(to_size(m + 1), 0);
      for (Index position = factor.size() - 1; position >= 0; --position) {
        const Index slot = at(factor.active(), position);
        at(is_active, slot) = 1;
        if (slot == m || coefficients_(slot, a) != 0) continue;
        factor.remove(position);
        add(factor.append_orthogonalised(slot), -1);
        if (!factor.active().empty() && factor.active().back() == slot) factor.remove(factor.size() - 1);
      }
      VectorXd penalty_gradient = filled(m + 1, 0);
      for (Index slot = 0; slot < extent; ++slot) {
        const double w = coefficients_(slot, a);
        if (w == 0) continue;
        if (at(is_active, slot) == 0) add(factor.append_orthogonalised(slot), 1);
        penalty_gradient[slot] =
            at(alphas_, a) *
            (std::copysign(penalty_.l1(at(features_, slot)), w) + penalty_.l2(at(features_, slot)) * w) /
            problem_.weight();
      }
      add(solution(a, m), 0);
      if (is_mean_square()) {
        factor.solve(penalty_gradient);
        add(std::move(penalty_gradient), 0);
      }
      if (vectors.size() < panel_width && a + 1 < end) continue;
      MatrixXd panel(extent + 1, std::ssize(vectors));
      for (Index k = 0; k < panel.cols(); ++k) {
        std::copy_n(at(vectors, k).data(), extent, &panel(0, k));
        panel(extent, k) = at(vectors, k)[m];
      }
      panels.push_back(std::move(panel));
      vectors.clear();
    }
    return panels;
  }

  const CentredProblem& problem_;
  const ElasticNetPenalty& penalty_;
  const Loss* loss_;
  std::span<const double> alphas_;
  VectorXd levels_;

  Indices features_;
  Indices extents_;  ///< How many features have entered by each alpha.
  MatrixXd coefficients_;
};

}  // namespace foldwise::detail
