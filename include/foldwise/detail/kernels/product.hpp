#pragma once

#include <foldwise/detail/base/callback.hpp>
#include <foldwise/detail/base/view.hpp>

// The one matrix product, behind every large computation.
namespace foldwise::detail {

/// With `lower`, the product is square and what it leaves above the diagonal is unspecified.
enum class Part : std::uint8_t { whole, lower };

/// A rough time for `count` multiply-adds in a product, for deciding on threads.
constexpr double product_nanoseconds(double count) { return count / 16; }

/// C += factor A B. The cut into panels depends on the shapes alone, so the bits do not depend on the threads.
void add_product(View c, ConstView a, ConstView b, double factor = 1, Part part = Part::whole);

/// Sums `chunks` contributions to a matrix, in parallel, with bits that do not depend on the threads.
/// `add_chunk(chunk, sum, scratch)` adds one of them.
MatrixXd sum_chunks(Index rows, Index cols, Index chunks, double nanoseconds,
                    Callback<void(Index, View, Scratch&)> add_chunk);

MatrixXd product(ConstView a, ConstView b);

/// A' A
MatrixXd gram(ConstView a);

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/kernels/product.ipp>
#endif
