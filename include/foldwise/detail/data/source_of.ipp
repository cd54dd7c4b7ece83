#include <foldwise/detail/data/dense_source.hpp>
#include <foldwise/detail/data/source_of.hpp>
#include <foldwise/detail/data/sparse_order.hpp>
#include <foldwise/detail/data/sparse_source.hpp>

namespace foldwise::detail {

template <class Scalar>
SourcePtr make_source(Strided<const Scalar> x, Eigen::MatrixX<Scalar> owned) {
  return std::make_unique<DenseSource<Scalar>>(x, std::move(owned));
}

template <class Scalar, class StorageIndex>
SourcePtr make_source(SparseArrays<Scalar, StorageIndex> x) {
  return std::make_unique<SparseSource<Scalar, StorageIndex>>(has_ordered_entries(x) ? std::move(x)
                                                                                     : with_ordered_entries(x));
}

#if defined(FOLDWISE_COMPILED)
template SourcePtr make_source(Strided<const float>, Eigen::MatrixXf);
template SourcePtr make_source(Strided<const double>, Eigen::MatrixXd);
template SourcePtr make_source(SparseArrays<float, std::int32_t>);
template SourcePtr make_source(SparseArrays<float, std::int64_t>);
template SourcePtr make_source(SparseArrays<double, std::int32_t>);
template SourcePtr make_source(SparseArrays<double, std::int64_t>);
#endif

}  // namespace foldwise::detail
