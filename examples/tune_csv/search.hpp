// Cross-validates each kind of model at each degree.
#pragma once

#include <functional>

#include "model.hpp"

namespace tune_csv {

/// One kind of model at one degree, with its best alpha.
struct Trial {
  std::string name = {};
  int degree = 1;
  std::optional<double> alpha = {};
  /// "smallest" or "largest" if the alpha is at that end of those tried.
  std::string edge = {};
  double loss = 0;
  double standard_error = 0;
  std::function<Model(const Data&)> fit = {};
  /// These two use the `Search` that made the trial.
  std::function<fw::ValidationCurve()> validation_curve = {};
  std::function<fw::LearningCurve(const fw::GivenSplits&)> learning_curve = {};
};

/// The log loss tells apart classifiers that make the same number of mistakes.
inline auto loss_for(const fw::LogisticRegression& /*classifier*/) { return fw::log_loss; }
inline auto loss_for(const auto& /*regression*/) { return fw::mean_squared_error; }

class Search {
 public:
  /// Says in `notes` which of the degrees up to `highest_degree` are too large for the data. A regression has 0
  /// `classes`.
  Search(Data training, Index classes, fw::GivenSplits folds, int highest_degree, std::ostream& notes)
      : data_(std::move(training)), classes_(classes), folds_(std::move(folds)) {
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
    // Without an imputer, one pass over the rows serves all folds and alphas. With one, each fold has its own means.
    return data_.X.hasNaN() ? run_behind(fw::MeanImputer{}) : run_behind();
  }

 private:
  static constexpr Index alphas_tried = 30;

  // These keep a search short.
  static constexpr double most_coefficients = 500;
  static constexpr double most_cells = 5e7;

  [[nodiscard]] std::optional<std::string> reason_to_skip(int degree) const {
    double monomials = 1;  // (columns + degree) choose degree
    for (int k = 1; k <= degree; ++k) monomials = monomials * static_cast<double>(data_.X.cols() + k) / k;
    const double terms = monomials - 1;
    const std::string start = concat("its ", to_text(terms, 15), " terms are ");
    const auto size = [](const fw::Split& fold) { return fold.train.size(); };
    const std::size_t rows = size(*std::ranges::min_element(folds_.splits, {}, size));
    if (terms >= static_cast<double>(rows)) return concat(start, "too many for a fold's ", rows, " training rows");
    const double scores = classes_ > 2 ? static_cast<double>(classes_) : 1;
    const double limit =
        std::floor(std::min(most_coefficients, most_cells / static_cast<double>(data_.X.rows())) / scores);
    if (terms > limit) return concat(start, "over the limit of ", limit, " for these data");
    return std::nullopt;
  }

  template <class... Imputer>
  [[nodiscard]] std::vector<Trial> run_behind(Imputer... imputer) const {
    std::vector<Trial> trials;
    for (const int degree : degrees_) {
      if (classes_ > 0) {
        trials.push_back(tune_alpha("logistic L2", degree, fw::LogisticRegression{.l1_ratio = 0}, imputer...));
        trials.push_back(tune_alpha("logistic L1", degree, fw::LogisticRegression{.l1_ratio = 1}, imputer...));
      } else {
        trials.push_back(try_least_squares(degree, imputer...));
        trials.push_back(tune_alpha("Ridge", degree, fw::Ridge{}, imputer...));
        trials.push_back(tune_alpha("Lasso", degree, fw::Lasso{}, imputer...));
      }
    }
    return trials;
  }

  template <class... Imputer>
  [[nodiscard]] Trial try_least_squares(int degree, Imputer... imputer) const {
    const auto at_degree = [=](int d) { return make_pipeline(d, fw::OLS{}, imputer...); };
    const auto result =
        fw::cross_validate(at_degree(degree), data_.X, data_.y, folds_, {.progress = fw::ProgressBar{}});
    Trial trial{.name = "OLS", .degree = degree, .loss = result.mean(), .standard_error = result.standard_error()};
    return with_actions(trial, fw::Grid{at_degree, fw::Axis{"degree", degrees_}}, fw::OLS{}, imputer...);
  }

  template <class Last, class... Imputer>
  [[nodiscard]] Trial tune_alpha(const char* name, int degree, Last last, Imputer... imputer) const {
    const auto at_alpha = [=](double alpha) {
      Last penalised = last;
      penalised.alpha = alpha;
      return make_pipeline(degree, penalised, imputer...);
    };
    const auto search = fw::grid_search(fw::AlphaCandidates{at_alpha(1), alphas_tried}, data_.X, data_.y, folds_,
                                        {.progress = fw::ProgressBar{}});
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
    return with_actions(trial, fw::Grid{at_alpha, fw::Axis{"alpha", alphas}}, last, imputer...);
  }

  /// Adds what is done only for the winner.
  template <class Grid, class Last, class... Imputer>
  [[nodiscard]] Trial with_actions(Trial trial, const Grid& grid, const Last& last, Imputer... imputer) const {
    const auto kept = make_pipeline(trial.degree, last, fw::MeanImputer{});
    const auto searched = make_pipeline(trial.degree, last, imputer...);
    const auto loss = loss_for(last);
    trial.fit = [kept](const Data& data) -> Model { return kept.fit(data.X, data.y); };
    trial.validation_curve = [=, this] { return fw::validation_curve(grid, data_.X, data_.y, folds_, loss); };
    trial.learning_curve = [=, this](const fw::GivenSplits& folds) {
      return fw::learning_curve(searched, data_.X, data_.y, folds, loss);
    };
    return trial;
  }

  Data data_;
  Index classes_;
  fw::GivenSplits folds_;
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
  const int degree = first_within(best.loss + best.standard_error).degree;
  const auto rank = [degree](const Trial& trial) { return std::pair(trial.degree != degree, trial.loss); };
  return first_within(std::ranges::min_element(trials, {}, rank)->loss);
}

}  // namespace tune_csv
