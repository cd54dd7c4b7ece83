#pragma once

#include <foldwise/detail/data/dataset.hpp>
#include <foldwise/extending/linear_fits.hpp>
#include <foldwise/extending/training_set.hpp>

namespace foldwise::detail {

/// Returns what an estimator's `solve` or `solve_path` gave for `count` values of its path, if it has the right shape.
LinearFits checked_fits(LinearFits fits, const TrainingSet& set, Index count);

/// The same functions, of the values that went into `map`.
LinearFits before_map(LinearFits fits, const AffineMap& map);

/// The same functions, with all of `features` features listed in order.
LinearFits with_every_feature(LinearFits fits, Index features);

/// The features that some function depends on.
Indices support_of(const LinearFits& fits);

/// The functions of the chosen alphas, of which `fits` has `alphas`.
LinearFits select_fits(LinearFits fits, IndexSpan positions, Index alphas);

/// The value of every function on the chosen rows.
MatrixXd evaluate(const LinearFits& fits, const Dataset& data, IndexSpan rows);

/// Inverts the link: from the scores of one model to the expected targets, or to the probabilities of the classes.
MatrixXd means_of(Link link, ConstView scores);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/data/fit_operations.ipp>
#endif
