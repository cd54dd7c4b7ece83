#include <foldwise/preprocessing/column_transformer.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY void check_column_list(std::string_view caller, std::string_view owner, IndexSpan columns,
                                      Index inputs) {
  Indices sorted(columns.begin(), columns.end());
  sort_ascending(sorted);
  for (Index k = 0; k < std::ssize(sorted); ++k) {
    const Index j = at(sorted, k);
    if (j < 0 || j >= inputs)
      reject(caller, owner, " names column ", j, ", but there are ", inputs, " columns, counted from 0");
    if (k > 0 && j == at(sorted, k - 1)) reject(caller, owner, " names column ", j, " twice");
  }
}

FOLDWISE_ENTRY MapPtr stack_with_remainder(Index inputs, std::vector<StackPart> parts) {
  Indices remainder = consecutive(inputs);
  for (const StackPart& part : parts) {
    check_column_list("ColumnTransformer", "an On", part.columns, inputs);
    for (const Index j : part.columns) at(remainder, j) = -1;
  }
  erase_where(remainder, [](Index j) { return j < 0; });
  parts.push_back({remainder, identity_map(std::ssize(remainder))});
  return stack(inputs, std::move(parts));
}

}  // namespace foldwise::detail
