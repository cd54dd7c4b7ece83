#include <foldwise/selection/stratified.hpp>
#include <numeric>

namespace foldwise {

FOLDWISE_ENTRY Partition StratifiedKFold::split_labels(const Eigen::VectorXd& y) const {
  using namespace detail;
  constexpr const char* caller = "StratifiedKFold::split";
  check_folds(caller, folds, y.size());
  const std::vector<Indices> classes = rows_by_class(caller, y);
  // As in scikit-learn, the classes are dealt in the order of their first rows.
  VectorXd earliness(std::ssize(classes));
  for (Index k = 0; k < earliness.size(); ++k) earliness[k] = -to_double(at(classes, k).front());
  Random random(seed);
  Indices fold_of_row(to_size(y.size()));
  Index dealt = 0;
  for (const Index k : descending_order(as_span(earliness))) {
    const Indices& rows = at(classes, k);
    Indices own;
    for (Index fold = 0; fold < folds; ++fold) {
      const Index turn = ((fold - dealt) % folds + folds) % folds;
      own.insert(own.end(), to_size(divide_up(std::ssize(rows) - turn, folds)), fold);
    }
    dealt += std::ssize(rows);
    if (shuffle) random.shuffle(own);
    for (Index i = 0; i < std::ssize(rows); ++i) at(fold_of_row, at(rows, i)) = at(own, i);
  }
  return {std::move(fold_of_row), folds};
}

FOLDWISE_ENTRY std::vector<Split> StratifiedHoldout::split_labels(const Eigen::VectorXd& y) const {
  using namespace detail;
  constexpr const char* caller = "StratifiedHoldout::split";
  const Index n = y.size();
  const Index tested = share_of_rows(caller, "test_fraction", test_fraction, n);
  std::vector<Indices> classes = rows_by_class(caller, y);
  if (n == 0 || n - tested < std::ssize(classes)) {
    reject(caller, "test_fraction leaves ", n - tested, " of ", n, " rows to train on, for ", classes.size(),
           " classes");
  }
  Indices shares;
  for (const Indices& rows : classes) shares.push_back(std::ssize(rows) * tested / n);
  for (Index left = tested - std::accumulate(shares.begin(), shares.end(), Index{0}); left > 0; --left) {
    const auto claim = [&](Index k) {
      const Index size = std::ssize(at(classes, k));
      return at(shares, k) + 1 < size ? size * tested - at(shares, k) * n : std::numeric_limits<Index>::min();
    };
    Index strongest = 0;
    for (Index k = 1; k < std::ssize(classes); ++k) strongest = claim(k) > claim(strongest) ? k : strongest;
    ++at(shares, strongest);
  }
  Random random(seed);
  Indices is_tested(to_size(n), 0);
  for (Index k = 0; k < std::ssize(classes); ++k) {
    Indices& rows = at(classes, k);
    if (shuffle) random.shuffle(rows);
    for (const Index row : std::span(rows).last(to_size(at(shares, k)))) at(is_tested, row) = 1;
  }
  return {Partition(std::move(is_tested), 2)[1]};
}

}  // namespace foldwise
