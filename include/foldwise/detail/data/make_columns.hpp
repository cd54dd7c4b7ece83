#pragma once

#include <foldwise/detail/data/dataset.hpp>

namespace foldwise::detail {

/// The columns of some rows, in the form that suits the data. The arguments must outlive the result. `mild_offsets`
/// says that no column's origin lies so far out that subtracting it after a product would cost digits.
std::unique_ptr<Columns> make_columns(const Dataset& data, IndexSpan rows, const VectorXd& roots,
                                      const Centring& centring, bool mild_offsets = false);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/data/make_columns.ipp>
#endif
