#pragma once

#include <foldwise/detail/base/checks.hpp>
#include <foldwise/detail/data/dataset.hpp>
#include <optional>

namespace foldwise::detail {

/// Rows whose summaries can be had for less than a pass over them.
class SharedRows {
 public:
  SharedRows() = default;
  SharedRows(const SharedRows&) = delete;
  SharedRows& operator=(const SharedRows&) = delete;
  virtual ~SharedRows() = default;

  [[nodiscard]] virtual Index count() const = 0;
  [[nodiscard]] virtual Indices rows() const = 0;
  /// Of the leading `features` features and the targets. Empty if it has to be computed from the rows after all.
  [[nodiscard]] virtual std::optional<MomentSummary> moments(Index features) const = 0;
  [[nodiscard]] virtual std::optional<FactorSummary> factor(Index features) const = 0;
};

/// Whether cross-products of the features are the economical summary of `rows` rows.
inline bool suits_moments(const Dataset& data, Index rows) {
  constexpr Index few_features = 32;
  const Index p = data.features();
  // Moments hold the products of the targets too, and a fold needs several copies.
  if (data.targets() > 1 && 16 * bytes_of(data.columns(), data.columns()) > static_cast<double>(data.memory_limit))
    return false;
  if (p <= few_features) return true;
  if (p + 1 >= rows || 4 * bytes_of(p, p) > static_cast<double>(data.memory_limit)) return false;
  return data.sparse() == nullptr || p <= 32 * data.sparse()->nonzeros() / data.rows();
}

}  // namespace foldwise::detail
