#include <foldwise/detail/base/classes.hpp>
#include <foldwise/detail/base/messages.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY Eigen::VectorXi Classes::vector() const {
  Eigen::VectorXi result(size());
  for (Index k = 0; k < size(); ++k) result[k] = label(k);
  return result;
}

FOLDWISE_ENTRY void Classes::insert(std::string_view caller, std::string_view name, Index row, double label) {
  if (!(label >= std::numeric_limits<int>::min() && label <= std::numeric_limits<int>::max()) ||
      label != std::floor(label)) {
    reject(caller, name, "(", row, ") is ", to_text(label, 15),
           "; a class label must be a whole number that fits an int");
  }
  if (size() == most) reject(caller, name, " has more than ", most, " classes, which is the limit");
  labels_.insert(std::lower_bound(labels_.begin(), labels_.end(), label), label);
}

}  // namespace foldwise::detail
