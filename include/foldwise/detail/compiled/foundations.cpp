// The entry points of the basics, the kernels and access to the data.
#define FOLDWISE_DEFINING_ENTRY_POINTS
#define FOLDWISE_DEFINING_LINK_GUARD

#include <foldwise/detail/base/arrays.ipp>
#include <foldwise/detail/base/checks.ipp>
#include <foldwise/detail/base/classes.ipp>
#include <foldwise/detail/base/context.ipp>
#include <foldwise/detail/base/geomspace.ipp>
#include <foldwise/detail/base/messages.ipp>
#include <foldwise/detail/base/parallel_for.ipp>
#include <foldwise/detail/base/random.ipp>
#include <foldwise/detail/base/row_selection.ipp>
#include <foldwise/detail/base/view.ipp>
#include <foldwise/detail/data/banded_moments.ipp>
#include <foldwise/detail/data/dataset.ipp>
#include <foldwise/detail/data/feature_map.ipp>
#include <foldwise/detail/data/fit_operations.ipp>
#include <foldwise/detail/data/make_columns.ipp>
#include <foldwise/detail/data/monomials.ipp>
#include <foldwise/detail/data/source_of.ipp>
#include <foldwise/detail/data/summary.ipp>
#include <foldwise/detail/data/training_set.ipp>
#include <foldwise/detail/kernels/product.ipp>
#include <foldwise/detail/kernels/softmax.ipp>
#include <foldwise/detail/kernels/vector_kernels.ipp>
