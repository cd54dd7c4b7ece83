#pragma once

#include <foldwise/detail/additive/fit_additive.hpp>
#include <foldwise/detail/additive/term_maps.hpp>
#include <foldwise/linear/linear_model.hpp>
#include <foldwise/linear/logistic_model.hpp>
#include <foldwise/preprocessing/pipeline_model.hpp>
#include <ostream>

namespace foldwise {

/// A fitted `AdditiveModel`, if `Linear` is `LinearModel`, or `AdditiveClassifier`, if it is `LogisticModel`. It
/// predicts as a pipeline does. Its score is `intercept()` plus each term's curve at the value of that column.
template <class Linear>
  requires std::same_as<Linear, LinearModel> || std::same_as<Linear, LogisticModel>
class AdditiveFit : public PipelineModel<detail::TermFeatures, Linear> {
 public:
  using fast_paths_of = AdditiveFit;

  /// `linear` takes the features of all the terms.
  AdditiveFit(std::vector<AdditiveTerm> terms, Linear linear)
      : PipelineModel<detail::TermFeatures, Linear>({detail::TermFeatures(terms), std::move(linear)}),
        terms_(std::move(terms)) {
    detail::check_columns("AdditiveFit", this->template step<0>().columns(), linear_fits().centre.size());
  }

  /// One for each column of X.
  [[nodiscard]] const std::vector<AdditiveTerm>& terms() const& { return terms_; }
  [[nodiscard]] std::vector<AdditiveTerm> terms() const&& { return terms_; }

  /// What a column adds to the score at each of these values or codes. Over the training rows that averages 0.
  [[nodiscard]] Eigen::VectorXd curve(Index column, const Numbers& values) const {
    return detail::term_effects(terms_, linear_fits(), column, values);
  }

  /// The mean score of the training rows.
  [[nodiscard]] double intercept() const {
    double sum = linear_fits().intercepts[0];
    for (const AdditiveTerm& term : terms_) sum += term.mean_effect;
    return sum;
  }

  friend std::ostream& operator<<(std::ostream& stream, const AdditiveFit& model) {
    return stream << detail::describe_terms(model.terms_, model.linear_fits(), model.intercept());
  }

 private:
  [[nodiscard]] const LinearFits& linear_fits() const { return this->final_step().fits(); }

  std::vector<AdditiveTerm> terms_;
};

}  // namespace foldwise
