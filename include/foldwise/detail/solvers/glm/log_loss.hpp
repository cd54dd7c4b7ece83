#pragma once

#include <foldwise/detail/solvers/common/loss.hpp>
#include <foldwise/extending/training_set.hpp>

namespace foldwise::detail {

/// The log loss of a training set's labels. With `balanced`, the weights are rescaled so that every class has the same
/// total. Throws `TooFewClasses` if there is only one.
std::unique_ptr<const Loss> log_loss_on(const TrainingSet& set, bool balanced);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/solvers/glm/log_loss.ipp>
#endif
