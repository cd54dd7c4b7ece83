#include <foldwise/detail/base/random.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY void Random::shuffle(Indices& values) {
  for (Index i = std::ssize(values) - 1; i > 0; --i) std::swap(at(values, i), at(values, below(i + 1)));
}

FOLDWISE_ENTRY Indices Random::distinct(Index count, Index bound) {
  Indices values;
  if (2 * count >= bound) {
    values = consecutive(bound);
    shuffle(values);
    values.resize(to_size(count));
    sort_ascending(values);
  }
  while (std::ssize(values) < count) {
    while (std::ssize(values) < count) values.push_back(below(bound));
    sort_distinct(values);
  }
  return values;
}

}  // namespace foldwise::detail
