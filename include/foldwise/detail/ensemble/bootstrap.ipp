#include <foldwise/detail/base/messages.hpp>
#include <foldwise/detail/ensemble/bootstrap.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY Bag Bootstrap::draw(Random& random) const {
  Indices times(to_size(data_.rows()), 0);
  for (Index k = 0; k < draws_; ++k) ++at(times, at(rows_, random.below(std::ssize(rows_))));
  Bag bag;
  for (const Index row : rows_) {
    const Index count = at(times, row);
    if (count == 0) bag.left_out.push_back(row);
    bag.rows.insert(bag.rows.end(), to_size(count), row);
  }
  if (data_.weights != nullptr) bag.weights = data_.weights_of(bag.rows);

  return bag;
}

FOLDWISE_ENTRY Bag Bootstrap::draw_mixed(Random& random) const {
  constexpr int attempts = 1000;
  for (int attempt = 0; attempt < attempts; ++attempt) {
    Bag bag = draw(random);
    const auto differs = [&](Index row) { return data_.y(row, 0) != data_.y(bag.rows.front(), 0); };
    if (std::any_of(bag.rows.begin(), bag.rows.end(), differs)) return bag;
  }
  reject(data_.caller, "each of ", attempts, " samples of ", draws_, " rows had only one class; raise sample_fraction");
}

}  // namespace foldwise::detail
