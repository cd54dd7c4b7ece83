// The entry points of the steps that make features.
#define FOLDWISE_DEFINING_ENTRY_POINTS

#include <foldwise/detail/additive/fit_additive.ipp>
#include <foldwise/detail/additive/term_maps.ipp>
#include <foldwise/detail/features/column_transformer.ipp>
#include <foldwise/detail/features/combine_maps.ipp>
#include <foldwise/detail/features/filled_gaps.ipp>
#include <foldwise/detail/features/mapped_step.ipp>
#include <foldwise/detail/features/one_hot.ipp>
#include <foldwise/detail/features/splines.ipp>
#include <foldwise/detail/features/step_data.ipp>
