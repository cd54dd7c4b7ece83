#pragma once

#include <foldwise/detail/solvers/glm/row_blocks.hpp>
#include <foldwise/detail/solvers/lasso/cholesky_factor.hpp>
#include <foldwise/detail/solvers/lasso/penalty.hpp>

namespace foldwise::detail {

/// Estimates each row's score when it is left out, by one Newton step on the support from the fit on all rows (Rad and
/// Maleki, arXiv:1801.10243). For a row x whose loss has slope g and curvature c, and with q = x' H^-1 x, the score
/// moves by q g / (1 - q c).
///
/// Within a segment of the path H is held fixed, but for its size. Each feature that enters or leaves the support then
/// changes H^-1 by one outer product, so one pass over the rows serves the whole segment.
class LeaveOneOutStep {
 public:
  /// A null `loss` stands for the mean squared error, whose penalty is proportional to the number of rows. `fits` has
  /// one column for each of the descending `alphas`.
  LeaveOneOutStep(const CentredProblem& problem, const ElasticNetPenalty& penalty, const Loss* loss,
                  const LinearFits& fits, std::span<const double> alphas)
      : problem_(problem), penalty_(penalty), loss_(loss), alphas_(alphas), unweighted_(problem.unweighted_columns()) {
    // In order of first entry, so that early alphas need only the leading features.
    Indices order;
    std::vector<bool> has_entered(fits.features.size(), false);
    for (Index a = 0; a < fits.size(); ++a) {
      for (Index i = 0; i < fits.centre.size(); ++i) {
        if (fits.coefficients(i, a) == 0 || at(has_entered, i)) continue;
        at(has_entered, i) = true;
        order.push_back(i);
        features_.push_back(at(fits.features, i));
      }
      extents_.push_back(std::ssize(order));
    }
    coefficients_ = select_rows(fits.coefficients, order);
    levels_ = fits.levels;
  }

  /// Rows x alphas. It is not finite where the step does not exist, as at a leverage of 1, or cannot be trusted.
  [[nodiscard]] MatrixXd scores() const {
    MatrixXd result = allocate(problem_.rows(), std::ssize(alphas_));
    for (Index first = 0; first < result.cols();) {
      const Index end = segment_end(first);
      solve_segment(first, end, result);
      first = end;
    }
    return result;
  }

 private:
  /// Vectors to multiply the rows by, for a few alphas: the intercept's row is last.
  struct Panel {
    MatrixXd vectors;
    std::vector<double> signs;  ///< With which a column's square enters q; 0 for an alpha's solution or penalty step.
  };

  /// Where a row's step is to be trusted.
  struct StepLimits {
    double least_remaining;  ///< Of 1 - leverage.
    double longest_step;     ///< In the row's score.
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
    const bool has_corners = at(alphas_, a) * penalty_.settings().l1_ratio > 0 || penalty_.settings().positive;
    return {.least_remaining = has_corners ? 1 / (1 + support_error * std::sqrt(std::min(size, rows))) : 1e-6,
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

  /// The lasso's H never changes. Otherwise it changes slowly, which is harmless while leverages are small.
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
    const RowBlocks design(problem_, Indices(features_.begin(), features_.begin() + m), &unweighted_, false);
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
    const std::vector<Panel> panels = follow_support(set, first, end, at(alphas_, middle));
    VectorXd leverage_scales = filled(end - first, 1);
    if (!is_lasso() && end - first > 1) rescale(design, first, leverage_scales);
    design.for_each_block(m, [&](Index first_row, Index count, ConstView block) {
      VectorXd q = filled(count, 0);
      VectorXd slopes(count);
      VectorXd own(count);
      Index a = first;
      for (const Panel& panel : panels) {
        MatrixXd images = zeros(count, panel.vectors.cols());
        design.add_scores(images, block, panel.vectors);
        for (Index k = 0; k < images.cols(); ++k) {
          double* image = &images(0, k);
          if (at(panel.signs, k) != 0) {
            set_products(image, image, image, count);
            add_scaled(q.data(), at(panel.signs, k), image, count);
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

  /// Compares the diagonal of H at each alpha, as the rows' mean curvature gives it, with that in mid-segment.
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
    const Index middle = (2 * first + sizes.size()) / 2 - first;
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

  /// For each alpha in turn: the vectors whose outer products take H^-1 to its support, and then its solution. For a
  /// mean square, the step that the penalty's shrinking by one row's worth causes follows.
  [[nodiscard]] std::vector<Panel> follow_support(const WorkingSet& set, Index first, Index end,
                                                  double ridge_alpha) const {
    constexpr std::size_t panel_width = 44;
    const Index m = std::ssize(set.features) - 1;
    CholeskyFactor face(set);
    VectorXd ridge = filled(m + 1, 0);
    for (Index i = 0; i < m; ++i) ridge[i] = ridge_alpha * penalty_.l2(at(features_, i));
    face.set_ridge(ridge);
    std::vector<Panel> panels;
    std::vector<VectorXd> vectors;
    std::vector<double> signs;
    const auto add = [&](VectorXd vector, double sign) {
      vectors.push_back(std::move(vector));
      signs.push_back(sign);
    };
    if (problem_.fit_intercept()) add(face.append_orthogonalised(m), 1);
    for (Index a = first; a < end; ++a) {
      const Index extent = at(extents_, a);
      std::vector<bool> is_active(to_size(m + 1), false);
      for (Index position = std::ssize(face.active()) - 1; position >= 0; --position) {
        const Index slot = at(face.active(), position);
        at(is_active, slot) = true;
        if (slot == m || coefficients_(slot, a) != 0) continue;
        face.remove(position);
        add(face.append_orthogonalised(slot), -1);
        if (!face.active().empty() && face.active().back() == slot) face.remove(std::ssize(face.active()) - 1);
      }
      VectorXd pull = filled(m + 1, 0);
      for (Index slot = 0; slot < extent; ++slot) {
        const double w = coefficients_(slot, a);
        if (w == 0) continue;
        if (!at(is_active, slot)) add(face.append_orthogonalised(slot), 1);
        pull[slot] = at(alphas_, a) *
                     (std::copysign(penalty_.l1(at(features_, slot)), w) + penalty_.l2(at(features_, slot)) * w) /
                     problem_.weight();
      }
      add(solution(a, m), 0);
      if (is_mean_square()) {
        face.solve(pull);
        add(std::move(pull), 0);
      }
      if (vectors.size() < panel_width && a + 1 < end) continue;
      Panel& panel = panels.emplace_back(Panel{MatrixXd(extent + 1, std::ssize(vectors)), std::exchange(signs, {})});
      for (Index k = 0; k < panel.vectors.cols(); ++k) {
        std::copy_n(at(vectors, k).data(), extent, &panel.vectors(0, k));
        panel.vectors(extent, k) = at(vectors, k)[m];
      }
      vectors.clear();
    }
    return panels;
  }

  const CentredProblem& problem_;
  const ElasticNetPenalty& penalty_;
  const Loss* loss_;
  std::span<const double> alphas_;
  const Columns& unweighted_;
  Indices features_;
  Indices extents_;  ///< How many features have entered by each alpha.
  MatrixXd coefficients_;
  VectorXd levels_;
};

}  // namespace foldwise::detail
