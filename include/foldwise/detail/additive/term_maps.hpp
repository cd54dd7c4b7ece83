#pragma once

#include <foldwise/additive/additive_term.hpp>
#include <foldwise/detail/features/mapped_step.hpp>

namespace foldwise::detail {

/// The features of one term, from its column alone.
MapPtr term_map(const AdditiveTerm& term);

/// The features of all the terms, as a pipeline's step.
class TermFeatures : public MappedStep {
 public:
  using fast_paths_of = TermFeatures;
  static constexpr bool accepts_missing = true;

  explicit TermFeatures(const std::vector<AdditiveTerm>& terms);
};

/// Chooses the shape of each column's term, and its knots or levels.
std::vector<AdditiveTerm> choose_terms(const StepData& data, std::vector<AdditiveTerm> terms, Index knots);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/additive/term_maps.ipp>
#endif
