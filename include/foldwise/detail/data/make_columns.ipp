#include <foldwise/detail/data/banded_columns.hpp>
#include <foldwise/detail/data/make_columns.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY std::unique_ptr<Columns> make_columns(const Dataset& data, IndexSpan rows, const VectorXd& roots,
                                                     const Centring& centring, bool mild_offsets) {
  if (data.is_banded()) return std::make_unique<BandedColumns>(data, rows, roots, centring);
  if (data.is_sparse()) return data.sparse()->columns(rows, roots, centring);
  return std::make_unique<DenseColumns>(data, rows, roots, centring, mild_offsets);
}

}  // namespace foldwise::detail
