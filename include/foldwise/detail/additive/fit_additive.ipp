#include <foldwise/detail/additive/fit_additive.hpp>
#include <foldwise/detail/additive/penalties.hpp>
#include <foldwise/detail/additive/term_maps.hpp>
#include <foldwise/detail/data/fit_operations.hpp>
#include <foldwise/detail/fitting/prediction.hpp>
#include <foldwise/detail/solvers/glm/log_loss.hpp>
#include <foldwise/preprocessing/column_transformer.hpp>
#include <foldwise/preprocessing/spline_features.hpp>

namespace foldwise::detail {

/// A term for each column, with nothing but its name and whether it is a category.
inline std::vector<AdditiveTerm> declared_terms(const Dataset& data, const AdditiveSettings& settings) {
  const Index inputs = data.x->cols();
  if (settings.knots < 2 || settings.knots > SplineFeatures::most_knots)
    reject(data.caller, "knots is ", settings.knots, "; it must be from 2 to ", SplineFeatures::most_knots);
  check_column_list(data.caller, "categories", settings.categories, inputs);
  if (!settings.columns.empty()) check_names(data.caller, names_of(settings.columns), inputs);
  std::vector<AdditiveTerm> terms;
  for (const Column& column : settings.columns.empty() ? columns_named(numbered_names(inputs)) : settings.columns)
    terms.push_back({column, column.levels.empty() ? AdditiveTerm::Shape::line : AdditiveTerm::Shape::category});
  for (const Index j : settings.categories) at(terms, j).shape = AdditiveTerm::Shape::category;
  return terms;
}

/// The first feature of each term, and then the number of features.
inline Indices term_starts(const std::vector<AdditiveTerm>& terms) {
  Indices starts{0};
  for (const AdditiveTerm& term : terms) starts.push_back(starts.back() + term_map(term)->size());
  return starts;
}

/// A block for each term, and then one for each indicator of gaps, whose effect is shrunk by itself.
inline std::vector<PenaltyBlock> penalty_blocks(const std::vector<AdditiveTerm>& terms, const Indices& starts) {
  std::vector<PenaltyBlock> blocks(terms.size());
  for (Index j = 0; j < std::ssize(terms); ++j) {
    const AdditiveTerm& term = at(terms, j);
    const bool has_indicator = term.has_other && term.shape != AdditiveTerm::Shape::category;
    const Index end = at(starts, j + 1) - (has_indicator ? 1 : 0);
    at(blocks, j) = {at(starts, j), end - at(starts, j),
                     term.shape == AdditiveTerm::Shape::smooth ? roughness(term.knots) : MatrixXd()};
    if (has_indicator) blocks.push_back({end, 1, {}});
  }
  return blocks;
}

/// A penalised fit of all the terms' features.
struct PenalisedFit {
  VectorXd penalties;
  LinearFits fits;
  VectorXd freedoms = {};  ///< By feature.
};

inline LinearFits solve_for_fits(BlockRidge& problem, const VectorXd& penalties) {
  const Index p = problem.size();
  LinearFits fits(problem.solve(penalties), filled(1, problem.centre().mean(p)));
  for (Index j = 0; j < p; ++j) fits.centre[j] = problem.centre().mean(j);
  fits.intercepts[0] -= dot(fits.centre.data(), fits.coefficients.data(), p);
  return fits;
}

inline PenalisedFit fit_by_least_squares(const Dataset& data, const Folds& folds,
                                         const std::vector<PenaltyBlock>& blocks) {
  check_range(data, summarise<Squares>(data, data.weighted(consecutive(data.rows())), consecutive(1, data.features())),
              data.features());
  PenaltyTuner tuner = PenaltyTuner::from(data, folds, blocks);
  PenalisedFit fit{tuner.tune({}, data), {}};
  fit.fits = solve_for_fits(tuner.whole(), fit.penalties);
  fit.freedoms = tuner.whole().freedoms();
  return fit;
}

/// Newton's method on a loss, each step of which is a weighted least-squares fit to a working response. The first few
/// steps tune the penalties on their own least-squares problem, as in Gu's performance iteration.
class AdditiveNewton {
 public:
  AdditiveNewton(const TrainingSet& set, const Loss& loss, const std::vector<PenaltyBlock>& blocks)
      : set_(set), loss_(loss), blocks_(blocks), response_(filled(set.data().rows(), 0)), curvatures_(response_) {}

  PenalisedFit run(const Folds& folds) {
    constexpr int tuning_steps = 5;
    constexpr int most_steps = 200;
    PenalisedFit fit{{}, {zeros(set_.features(), 1), loss_.null_scores()}};
    VectorXd scores = filled(set_.rows(), fit.fits.levels[0]);
    for (int step = 0; step < most_steps; ++step) {
      const Dataset working = linearised(scores);
      std::optional<BlockRidge> problem;
      if (step < tuning_steps) {
        PenaltyTuner tuner = PenaltyTuner::from(working, folds, blocks_);
        fit.penalties = tuner.tune(fit.penalties, working);
        problem = std::move(tuner.whole());
      } else {
        problem.emplace(TrainingSet(working).raw_moments(), blocks_);
      }
      const double gain = step_towards(solve_for_fits(*problem, fit.penalties), fit, scores);
      if (step < tuning_steps - 1 || gain > 1e-9) continue;
      fit.freedoms = problem->freedoms();
      loss_.set_link(fit.fits);
      return fit;
    }
    throw ConvergenceError(join({set_.data().caller, ": Newton's method did not converge in ", most_steps, " steps"}));
  }

 private:
  /// The least-squares problem whose solution is the Newton step from these scores.
  Dataset linearised(const VectorXd& scores) {
    VectorXd slopes = scores;
    loss_.value_and_slopes(0, slopes);
    loss_.curvatures(0, scores, false, [&](Index /*k*/, Index /*l*/, const VectorXd& values) {
      for (Index i = 0; const Index row : set_.row_indices()) {
        curvatures_[row] = std::max(values[i], 1e-9 * loss_.weights()[i]);
        response_[row] = scores[i] - slopes[i] / curvatures_[row];
        ++i;
      }
    });
    Dataset working = set_.data();
    working.y = view(response_);
    working.weights = &curvatures_;
    return working;
  }

  [[nodiscard]] double objective(VectorXd scores, const VectorXd& w, const VectorXd& penalties) const {
    double value = loss_.value_and_slopes(0, scores);
    for (Index b = 0; b < penalties.size(); ++b) {
      const PenaltyBlock& block = at(blocks_, b);
      value += (penalties[b] * penalty_product(block, w, w) +
                block.ridge * square(norm(w.data() + block.first, block.size))) /
               2;
    }
    return value;
  }

  /// Moves to `target`, or as far by halves as lowers the objective. Returns the relative fall.
  double step_towards(const LinearFits& target, PenalisedFit& fit, VectorXd& scores) const {
    const double before = objective(scores, fit.fits.coefficients, fit.penalties);
    const VectorXd at_target = evaluate(target, set_.data(), set_.row_indices());
    const auto between = [](VectorXd from, const VectorXd& to, double share) {
      set_scaled(from.data(), 1 - share, from.data(), from.size());
      add_scaled(from, share, to);
      return from;
    };
    for (int halvings = 0; halvings < 30; ++halvings) {
      const double share = std::ldexp(1.0, -halvings);
      const VectorXd moved = between(scores, at_target, share);
      const VectorXd w = between(fit.fits.coefficients, target.coefficients, share);
      const double after = objective(moved, w, fit.penalties);
      if (!(after <= before)) continue;
      scores = moved;
      fit.fits = {w, between(fit.fits.intercepts, target.intercepts, share)};
      return (before - after) / (before + 1e-6 * sum_of(loss_.weights()));
    }
    return 0;
  }

  const TrainingSet& set_;
  const Loss& loss_;
  const std::vector<PenaltyBlock>& blocks_;
  VectorXd response_;  ///< These two have an element for each row of X.
  VectorXd curvatures_;
};

FOLDWISE_ENTRY AdditiveSolution fit_additive(const Dataset& data, const AdditiveSettings& settings) {
  FitRows rows(data);
  std::vector<AdditiveTerm> terms = choose_terms({data, rows}, declared_terms(data, settings), settings.knots);
  const Indices starts = term_starts(terms);
  std::vector<PenaltyBlock> blocks = penalty_blocks(terms, starts);
  const TermFeatures features(terms);
  const TrainingSet set(data.expanded(features.feature_map().get()));
  const Folds folds = settings.splitter.folds(data, settings.rows);

  PenalisedFit fit;
  if (settings.link == Link::identity) {
    fit = fit_by_least_squares(set.data(), folds, blocks);
  } else {
    const std::unique_ptr<const Loss> loss = log_loss_on(set, false);
    if (loss->outputs() > 1)
      reject(data.caller, "y has ", loss->outputs(), " classes, but an additive model takes two");
    // Every feature lies within 1 of zero, so this ridge expects log odds of up to about 10. It keeps them finite where
    // a column separates the classes.
    for (PenaltyBlock& block : blocks) block.ridge = 0.01 * sum_of(loss->weights()) / to_double(set.rows());
    fit = AdditiveNewton(set, *loss, blocks).run(folds);
  }

  for (Index j = 0; j < std::ssize(terms); ++j) {
    AdditiveTerm& term = at(terms, j);
    term.penalty = fit.penalties[j];
    for (Index k = at(starts, j); k < at(starts, j + 1); ++k) {
      term.degrees_of_freedom += fit.freedoms[k];
      term.mean_effect +=
          fit.fits.coefficients(k, 0) * (settings.link == Link::identity ? fit.fits.centre[k] : set.summary().mean(k));
    }
  }
  return {std::move(terms), std::move(fit.fits)};
}

FOLDWISE_ENTRY VectorXd term_effects(const std::vector<AdditiveTerm>& terms, const LinearFits& fits, Index j,
                                     const VectorXd& values) {
  constexpr const char* caller = "AdditiveModel::curve";
  if (j < 0 || j >= std::ssize(terms)) reject(caller, "there is no term ", j, " among ", terms.size());
  const MapPtr map = term_map(at(terms, j));
  const LinearFits own(to_matrix(view(fits.coefficients).row_range(at(term_starts(terms), j), map->size())),
                       filled(1, -at(terms, j).mean_effect));
  return predict<double, 1>(own, {.caller = caller, .x = source_of(values).get(), .feature_map = map.get()});
}

FOLDWISE_ENTRY std::string describe_terms(const std::vector<AdditiveTerm>& terms, const LinearFits& fits,
                                          double intercept) {
  std::vector<TextRow> rows{{"term", "shape", "degrees of freedom", "penalty", "least effect", "greatest effect"}};
  for (Index j = 0; j < std::ssize(terms); ++j) {
    const AdditiveTerm& term = at(terms, j);
    const bool is_category = term.shape == AdditiveTerm::Shape::category;
    // The effects of a numeric column are taken from its first percentile to its 99th.
    const std::vector<double> places =
        is_category || term.rug.size() < 3 ? term.knots : std::vector(term.rug.begin() + 1, term.rug.end() - 1);
    const VectorXd effects = places.empty() ? filled(1, 0) : term_effects(terms, fits, j, Numbers(places));
    const std::string shape = is_category                               ? join({term.knots.size(), " levels"})
                              : term.shape == AdditiveTerm::Shape::line ? "line"
                                                                        : "smooth";
    rows.push_back({term.column.name, shape, to_text(std::abs(std::round(10 * term.degrees_of_freedom)) / 10),
                    to_text(term.penalty, 3), to_text(least_of(effects), 4), to_text(greatest_of(effects), 4)});
  }
  return join({format_table(rows, 2), "The effects add to the mean ",
               fits.link == Link::logit ? "log odds" : "prediction", ", ", intercept, ".\n"});
}

}  // namespace foldwise::detail
