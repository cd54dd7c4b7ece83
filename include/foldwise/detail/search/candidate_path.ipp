#include <foldwise/detail/data/fit_operations.hpp>
#include <foldwise/detail/kernels/softmax.hpp>
#include <foldwise/detail/search/candidate_path.hpp>

namespace foldwise::detail {

/// What a `Scoreboard` wants of the `scores` of `count` linear models, whose link and classes are those of `fits`.
inline MatrixXd outputs_from_scores(MatrixXd scores, Index count, const LinearFits& fits,
                                    const Classes* for_probabilities) {
  if (fits.link == Link::identity) return scores;
  const Index each = scores.cols() / count;
  const Index width = for_probabilities != nullptr ? for_probabilities->size() : 1;
  MatrixXd outputs(scores.rows(), count * width);
  for (Index k = 0; k < count; ++k) {
    const ConstView own = view(scores).column_range(k * each, each);
    if (for_probabilities != nullptr) {
      copy(view(among_all_classes(view(means_of(fits.link, own)), fits.classes, *for_probabilities)),
           view(outputs).column_range(k * width, width));
    } else if (fits.classes.size() > 0) {
      for (Index i = 0; i < own.rows; ++i) outputs(i, k) = label_of(own, i, fits.classes);
    } else {
      copy(view(means_of(fits.link, own)), view(outputs).column_range(k, 1));
    }
  }
  return outputs;
}

FOLDWISE_ENTRY std::pair<Index, double> batch_size_and_bytes(const Dataset& data, bool from_moments, Index count) {
  // Solving and scoring a value takes about six copies of its coefficients.
  const double each = 6 * bytes_of((from_moments ? data.columns() : data.features()) + 2, data.targets());
  const double affordable = static_cast<double>(data.memory_limit) / 4 / each;
  const Index size = data.targets() == 1 ? count : static_cast<Index>(std::clamp(affordable, 1.0, to_double(count)));
  return {size, to_double(size) * each};
}

FOLDWISE_ENTRY void solve_and_score(const CandidatePath& path, TrainingSet& set, Index fold, const LinearFits* start,
                                    Scoreboard& board, Callback<MatrixXd(const LinearFits&, Side)> scores,
                                    Callback<std::vector<SquaredErrors>(const LinearFits&, Side)> squares) {
  const auto solve_batch = [&](Index first, Index count) {
    const std::span<const double> values(&at(path.values, first), to_size(count));
    const LinearFits fits =
        before_map(checked_fits(path.solve(set, values, {Digits::enough_to_score, start}), set, count), set.map());
    const auto outputs = [&](IndexSpan positions, Side side, const Classes* classes) {
      const Index chosen = std::ssize(positions);
      return outputs_from_scores(
          chosen == count ? scores(fits, side) : scores(select_fits(fits, positions, count), side), chosen, fits,
          classes);
    };
    board.record(fold, slice(path.candidates, first, count), fits.size() / count, outputs, [&](Side side) {
      return fits.link == Link::identity ? squares(fits, side) : std::vector<SquaredErrors>();
    });
  };
  const Index total = std::ssize(path.values);
  board.attempt(fold, path.candidates, [&] {
    path.apply_map(set);
    const Index batch = batch_size_and_bytes(set.data(), set.has_moments(), total).first;
    for (Index first = 0; first < total; first += batch) {
      try {
        solve_batch(first, std::min(batch, total - first));
      } catch (const ConvergenceError&) {
        if (total == 1) throw;
        // Each value is tried again by itself, so that only those that do not converge fail.
        for (Index k = first; k < std::min(first + batch, total); ++k)
          board.attempt(fold, slice(path.candidates, k, 1), [&] { solve_batch(k, 1); });
      }
    }
  });
  board.count_fits(total);
}

FOLDWISE_ENTRY std::vector<Indices> group_equal(Index count, Callback<bool(Index, Index)> equal) {
  std::vector<Indices> groups;
  for (Index i = 0; i < count; ++i) {
    // The latest group is the likeliest, since a grid's last axis runs fastest.
    Index g = std::ssize(groups) - 1;
    while (g >= 0 && !equal(at(groups, g).front(), i)) --g;
    (g >= 0 ? at(groups, g) : groups.emplace_back()).push_back(i);
  }
  return groups;
}

}  // namespace foldwise::detail
