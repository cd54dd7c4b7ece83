// Cross-validates each kind of model at each degree.
#pragma once

#include <functional>

#include "model.hpp"

namespace tune_csv {

/// One kind of model at one degree, with its best alpha.
struct Trial {
  std::string name = {};
  /// It has no value for the additive model, which counts as the least simple.
  std::optional<int> degree = {};
  std::optional<double> alpha = {};
  /// "smallest" or "largest" if the alpha is at that end of those tried.
  std::string edge = {};
  double loss = 0;
  double standard_error = 0;
  std::function<Model(const Data&)> fit = {};
  /// These two use the `Search` that made the trial. The first is empty if the model has no setting to vary.
  std::function<fw::ValidationCurve()> validation_curve = {};
  std::function<fw::LearningCurve(const fw::GivenSplits&)> learning_curve = {};
};

/// The log loss tells apart classifiers that make the same number of mistakes.
inline auto loss_for(const fw::LogisticRegression& /*classifier*/) { return fw::log_loss; }
inline auto loss_for(const fw::AdditiveClassifier& /*classifier*/) { return fw::log_loss; }
inline auto loss_for(const auto& /*regression*/) { return fw::mean_squared_error; }

class Search {
 public:
  /// Says in `notes` which of the degrees up to `highest_degree` are too large for the data.
  Search(Data training, fw::Schema schema, fw::GivenSplits folds, int highest_degree, std::ostream& notes)
      : data_(std::move(training)),
        schema_(std::move(schema)),
        classes_(std::ssize(schema_.target.levels)),
        folds_(std::move(folds)),
        tries_additive_(highest_degree > 1 && classes_ <= 2 && smallest_fold() >= least_rows_for_curves &&
                        additive_terms() <= most_additive_terms) {
    if (schema_.numeric_columns().empty()) return;
    for (int degree = 2; degree <= highest_degree; ++degree) {
      if (const auto reason = reason_to_skip(degree)) {
        print_line(notes, "Skipped degree ", degree, degree < highest_degree ? " and above" : "", ": ", *reason, '.');
        break;
      }
      degrees_.push_back(degree);
    }
  }

  /// From the lowest degree up.
  [[nodiscard]] std::vector<Trial> run() const {
    std::vector<Trial> trials;
    for (const int degree : degrees_) {
      if (classes_ > 0) {
        trials.push_back(tune_alpha("logistic L2", degree, fw::LogisticRegression{.l1_ratio = 0}));
        trials.push_back(tune_alpha("logistic L1", degree, fw::LogisticRegression{.l1_ratio = 1}));
      } else {
        trials.push_back(try_least_squares(degree));
        trials.push_back(tune_alpha("Ridge", degree, fw::Ridge{}));
        trials.push_back(tune_alpha("Lasso", degree, fw::Lasso{}));
      }
    }
    if (tries_additive_)
      trials.push_back(classes_ > 0 ? try_additive<fw::AdditiveClassifier>() : try_additive<fw::AdditiveModel>());
    return trials;
  }

 private:
  static constexpr Index alphas_tried = 30;

  // These keep a search short.
  static constexpr double most_coefficients = 500;
  static constexpr double most_cells = 5e7;
  static constexpr Index most_additive_terms = 1200;
  static constexpr Index least_rows_for_curves = 50;

  [[nodiscard]] Index smallest_fold() const {
    const auto size = [](const fw::Split& fold) { return std::ssize(fold.train); };
    return size(*std::ranges::min_element(folds_.splits, {}, size));
  }

  [[nodiscard]] Index levels() const {
    Index count = 0;
    for (const fw::Column& column : schema_.features) count += std::ssize(column.levels);
    return count;
  }

  [[nodiscard]] Index additive_terms() const {
    return levels() + (fw::AdditiveModel{}.knots + 2) * std::ssize(schema_.numeric_columns());
  }

  [[nodiscard]] fw::Options options() const { return {.weights = data_.weights, .progress = fw::ProgressBar{}}; }

  [[nodiscard]] std::optional<std::string> reason_to_skip(int degree) const {
    double monomials = 1;  // (columns + degree) choose degree
    for (int k = 1; k <= degree; ++k)
      monomials = monomials * static_cast<double>(std::ssize(schema_.numeric_columns()) + k) / k;
    const double terms = monomials - 1 + static_cast<double>(levels());
    const std::string start = concat("its ", to_text(terms, 15), " terms are ");
    const Index rows = smallest_fold();
    if (terms >= static_cast<double>(rows)) return concat(start, "too many for a fold's ", rows, " training rows");
    const double scores = classes_ > 2 ? static_cast<double>(classes_) : 1;
    const double limit =
        std::floor(std::min(most_coefficients, most_cells / static_cast<double>(data_.X.rows())) / scores);
    if (terms > limit) return concat(start, "over the limit of ", limit, " for these data");
    return std::nullopt;
  }

  [[nodiscard]] Trial try_least_squares(int degree) const {
    const auto at_degree = [this](int d) { return make_pipeline(schema_, d, fw::OLS{}); };
    const auto result = fw::cross_validate(at_degree(degree), data_.X, data_.y, folds_, options());
    Trial trial{.name = "OLS", .degree = degree, .loss = result.mean(), .standard_error = result.standard_error()};
    return with_actions(trial, fw::Grid{at_degree, fw::Axis{"degree", degrees_}}, fw::OLS{});
  }

  template <class Last>
  [[nodiscard]] Trial tune_alpha(const char* name, int degree, Last last) const {
    const auto at_alpha = [=, this](double alpha) {
      Last penalised = last;
      penalised.alpha = alpha;
      return make_pipeline(schema_, degree, penalised);
    };
    const auto search =
        fw::grid_search(fw::AlphaCandidates{at_alpha(1), alphas_tried}, data_.X, data_.y, folds_, options());
    const Eigen::VectorXd alphas = search.alphas();
    const Index best = search.best_index();
    last = search.best_estimator().final_step();
    const Trial trial{.name = name,
                      .degree = degree,
                      .alpha = last.alpha,
                      .edge = best == 0                   ? "largest"
                              : best == alphas.size() - 1 ? "smallest"
                                                          : "",
                      .loss = search.best_score(),
                      .standard_error = search.standard_errors()[best]};
    return with_actions(trial, fw::Grid{at_alpha, fw::Axis{"alpha", alphas}}, last);
  }

  template <class Estimator>
  [[nodiscard]] Trial try_additive() const {
    const Estimator additive{.columns = schema_.features};
    const Estimator on_training = additive.for_rows(data_.selection);
    const auto result = fw::cross_validate(on_training, data_.X, data_.y, folds_, loss_for(additive), options());
    return {.name = "additive",
            .loss = result.mean(),
            .standard_error = result.standard_error(),
            .fit = [additive](const Data& data) -> Model { return data.fit(additive.for_rows(data.selection)); },
            .learning_curve = learning_curve_of(on_training, loss_for(additive))};
  }

  /// Adds what is done only for the winner.
  template <class Grid, class Last>
  [[nodiscard]] Trial with_actions(Trial trial, const Grid& grid, const Last& last) const {
    const auto pipeline = make_pipeline(schema_, trial.degree.value(), last);
    const auto loss = loss_for(last);
    trial.fit = [pipeline](const Data& data) -> Model { return data.fit(pipeline); };
    trial.validation_curve = [=, this] {
      return fw::validation_curve(grid, data_.X, data_.y, folds_, loss, {.weights = data_.weights});
    };
    trial.learning_curve = learning_curve_of(pipeline, loss);
    return trial;
  }

  template <class Estimator, class Loss>
  [[nodiscard]] auto learning_curve_of(const Estimator& estimator, const Loss& loss) const {
    return [=, this](const fw::GivenSplits& folds) {
      return fw::learning_curve(estimator, data_.X, data_.y, folds, loss, {.weights = data_.weights});
    };
  }

  Data data_;
  fw::Schema schema_;
  Index classes_;  ///< It is 0 for a regression.
  fw::GivenSplits folds_;
  bool tries_additive_;
  std::vector<int> degrees_{1};
};

/// The best trial of the lowest degree that comes within one standard error of the least loss. Losses that differ only
/// by the rounding of `y` tie, and then the earliest wins.
inline const Trial& choose_winner(const std::vector<Trial>& trials, const Eigen::VectorXd& y) {
  const auto first_within = [&](double loss) -> const Trial& {
    const double rounding = 1e-9 * loss + std::pow(1e-14 * y.cwiseAbs().maxCoeff(), 2);
    return *std::ranges::find_if(trials, [&](const Trial& trial) { return trial.loss <= loss + rounding; });
  };
  const Trial& best = *std::ranges::min_element(trials, {}, &Trial::loss);
  const std::optional<int> degree = first_within(best.loss + best.standard_error).degree;
  const auto rank = [degree](const Trial& trial) { return std::pair(trial.degree != degree, trial.loss); };
  return first_within(std::ranges::min_element(trials, {}, rank)->loss);
}

}  // namespace tune_csv
