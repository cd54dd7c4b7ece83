#include <foldwise/detail/base/parallel_for.hpp>
#include <foldwise/detail/inference/calibration.hpp>

namespace foldwise::detail {

/// Order statistics of several ascending lists, each with a shift of its own, without merging them.
class ShiftedLists {
 public:
  /// Borrows the lists.
  explicit ShiftedLists(const std::vector<VectorXd>& lists) : lists_(lists), windows_(lists.size()) {}

  /// The `rank`-th least, from 1, of all the values `shifts[k] + lists[k][i]`. Each round cuts every list's window at
  /// the median of the widest, by bisection. What is left once the windows are narrow is selected from directly.
  double least(Index rank, const double* shifts) {
    Index left = 0;
    for (Index k = 0; k < std::ssize(lists_); ++k) {
      const VectorXd& list = at(lists_, k);
      at(windows_, k) = {.shift = shifts[k], .first = list.data(), .last = list.data() + list.size()};
      left += list.size();
    }
    while (left > 8 * std::ssize(windows_)) {
      const Window& widest = *std::max_element(windows_.begin(), windows_.end(),
                                               [](const Window& a, const Window& b) { return a.size() < b.size(); });
      const double pivot = widest.shift + widest.first[widest.size() / 2];
      Index below = 0;
      Index through = 0;
      for (Window& window : windows_) {
        window.cut(pivot);
        below += window.equal - window.first;
        through += window.above - window.first;
      }
      if (rank > below && rank <= through) return pivot;
      const bool is_below = rank <= below;
      for (Window& window : windows_) (is_below ? window.last : window.first) = is_below ? window.equal : window.above;
      left = is_below ? below : left - through;
      rank -= is_below ? 0 : through;
    }
    values_.clear();
    for (const Window& window : windows_) {
      for (const double* value = window.first; value != window.last; ++value) values_.push_back(window.shift + *value);
    }
    std::nth_element(values_.begin(), values_.begin() + (rank - 1), values_.end());
    return at(values_, rank - 1);
  }

 private:
  /// The part of a list that may still hold the answer, and where the values equal to a pivot and above it begin.
  struct Window {
    double shift = 0;
    const double* first = nullptr;
    const double* last = nullptr;
    const double* equal = nullptr;
    const double* above = nullptr;

    [[nodiscard]] Index size() const { return last - first; }

    void cut(double pivot) {
      above = equal = std::partition_point(first, last, [&](double value) { return shift + value < pivot; });
      if (equal != last && shift + *equal == pivot)
        above = std::partition_point(equal, last, [&](double value) { return shift + value <= pivot; });
    }
  };

  const std::vector<VectorXd>& lists_;
  std::vector<Window> windows_;
  std::vector<double> values_;
};

FOLDWISE_ENTRY Index checked_conformal_rank(std::string_view caller, double coverage, Index rows) {
  if (!(coverage > 0 && coverage < 1)) reject(caller, "coverage is ", coverage, "; it must be between 0 and 1");
  const Index rank = conformal_rank(coverage, rows);
  if (rank <= rows) return rank;
  auto needed = static_cast<Index>(std::ceil(coverage / (1 - coverage)));
  if (conformal_rank(coverage, needed - 1) < needed) --needed;
  reject(caller, "a coverage of ", to_text(coverage, 15), " needs at least ", needed,
         " calibration rows, but there are ", rows, ", which give a finite interval only up to a coverage of ",
         to_double(rows) / to_double(rows + 1));
}

FOLDWISE_ENTRY void sort_residuals(std::string_view caller, std::string_view name, VectorXd& residuals) {
  check_non_negative(caller, name, as_span(residuals));
  std::sort(residuals.data(), residuals.data() + residuals.size());
}

FOLDWISE_ENTRY Index total_size(const std::vector<VectorXd>& lists) {
  Index total = 0;
  for (const VectorXd& list : lists) total += list.size();
  return total;
}

FOLDWISE_ENTRY void bound_rows(const std::vector<VectorXd>& residuals, Index rank, View centres, double* lower,
                               double* upper) {
  constexpr Index run = 64;
  const Index runs = divide_up(centres.cols, run);
  const double each = std::min(1000 * to_double(centres.rows), 20 * to_double(total_size(residuals)));
  parallel_for(runs, threads_for(runs, each * to_double(centres.cols)), [&](Index index, Index /*worker*/) {
    ShiftedLists lists(residuals);
    for (Index i = index * run; i < std::min(centres.cols, (index + 1) * run); ++i) {
      upper[i] = lists.least(rank, centres.column(i));
      set_scaled(centres.column(i), -1, centres.column(i), centres.rows);
      lower[i] = -lists.least(rank, centres.column(i));
    }
  });
}

FOLDWISE_ENTRY std::vector<VectorXd> absolute_residuals(const Dataset& data, const Folds& folds,
                                                        const MatrixXd& predictions) {
  std::vector<VectorXd> residuals;
  for (Index fold = 0; fold < folds.count(); ++fold) {
    std::vector<double> own;
    Index place = folds.start(fold);
    for (const Index row : folds.test(fold)) {
      const double residual = data.y(row, 0) - predictions(place++, 0);
      if (data.weight(row) > 0) own.push_back(std::abs(residual));
    }
    residuals.push_back(Numbers(own));
  }
  return residuals;
}

FOLDWISE_ENTRY void check_one_split(std::string_view caller, const Folds& folds) {
  if (folds.count() != 1)
    reject(caller, "the splitter gave ", folds.count(), " splits; it must give one, as Holdout does; or use CVPlus");
  Indices train = folds.train(0);
  detail::sort_ascending(train);
  for (const Index row : folds.test(0)) {
    if (detail::is_in(train, row)) reject(caller, "row ", row, " is both trained on and held out");
  }
}

FOLDWISE_ENTRY void check_partition(std::string_view caller, const Folds& folds) {
  if (!folds.tests_each_row_once() || !folds.all_train_on_rest())
    reject(caller, "the splitter must test every row exactly once and train on the rest, as KFold and LeaveOneOut do");
}

}  // namespace foldwise::detail
