#pragma once

#include <array>
#include <foldwise/detail/solvers/kmeans/distances.hpp>

namespace foldwise::detail {

// keep_two_least(score, name, least, second, label) enters a score into each lane's least and second least, and
// notes the name of the least. Without its own target, g++ would compare a wide vector lane by lane.
#if defined(FOLDWISE_EIGEN_KERNELS)
inline void keep_two_least(const TwoDoubles& score, const TwoDoubles& name, TwoDoubles& least, TwoDoubles& second,
                           TwoDoubles& label) {
  label = (score < least).select(name, label);
  second = second.min(score.max(least));
  least = least.min(score);
}
#else
#define FOLDWISE_KEEP_TWO_LEAST(Lanes)                                                                  \
  inline void keep_two_least(const Lanes& score, const Lanes& name, std::type_identity_t<Lanes>& least, \
                             std::type_identity_t<Lanes>& second, std::type_identity_t<Lanes>& label) { \
    const Lanes greater = score < least ? least : score;                                                \
    const Lanes lesser = least < score ? least : score;                                                 \
    label = lesser == least ? label : name;                                                             \
    second = second < greater ? second : greater;                                                       \
    least = lesser;                                                                                     \
  }
FOLDWISE_KEEP_TWO_LEAST(TwoDoubles)
#if defined(FOLDWISE_X86_KERNELS)
__attribute__((target("avx2"))) FOLDWISE_KEEP_TWO_LEAST(FourDoubles) __attribute__((target("avx512f")))
FOLDWISE_KEEP_TWO_LEAST(EightDoubles)
#endif
#undef FOLDWISE_KEEP_TWO_LEAST
#endif

/// Finds each row's nearest centroid; a tie goes to the first. Centroids are ranked by |c|^2 - 2 x . c, about an origin
/// among them, which runs at the speed of a product. A row for which rounding could change the winner is measured again
/// by differences.
class NearestCentroid {
 public:
  struct Answer {
    int label;
    /// No other centroid is within this much of being as near. NaN if the row's distances are not finite.
    double margin;
  };
  using Answers = std::array<Answer, RowTile::most_rows>;

  /// Borrows the centroids, which are columns.
  explicit NearestCentroid(ConstView centroids)
      : centroids_(centroids),
        origin_(centroids.rows),
        squares_(filled(group * divide_up(centroids.cols, group), infinity)),
        panels_(zeros(group * centroids.rows, squares_.size() / group)) {
    // The origin is the centroids' median, so that one remote centroid does not cost every row its digits.
    std::vector<double> values(to_size(centroids.cols));
    for (Index j = 0; j < centroids.rows; ++j) {
      for (Index c = 0; c < centroids.cols; ++c) at(values, c) = centroids(j, c);
      std::nth_element(values.begin(), values.begin() + centroids.cols / 2, values.end());
      origin_[j] = at(values, centroids.cols / 2);
    }
    for (Index c = 0; c < centroids.cols; ++c) {
      squares_[c] = squared_distance(centroids.column(c), origin_.data(), centroids.rows);
      for (Index j = 0; j < centroids.rows; ++j)
        panels_(j * group + c % group, c / group) = -2 * (centroids(j, c) - origin_[j]);
    }
  }

  /// For the first `count` rows of a `RowTile`.
  void find(ConstView tile, Index count, const UpcomingRows& upcoming, Scratch& scratch, Answers& answers) const {
    const View work = scratch.block(tile.rows, tile.cols + 3);
    const View ranks = work.column_range(0, 3);
    rank(tile, work.column_range(3, tile.cols), ranks, upcoming);
    for (Index i = 0; i < count; ++i) {
      const double upper = ranks.column(0)[i];
      const double lower = ranks.column(1)[i];
      at(answers, i) = lower > upper && upper >= 0
                           ? Answer{static_cast<int>(ranks.column(2)[i]), std::sqrt(lower) - std::sqrt(upper)}
                           : measure(tile.row_range(i, 1));
    }
  }

 private:
  static constexpr Index group = 4;

  /// The columns of `ranks` get an upper bound on the least squared distance, a lower bound on the others, and the
  /// label. `centred` is room for a copy of the tile.
  void rank(ConstView tile, View centred, View ranks, const UpcomingRows& upcoming) const {
    // A squared distance d^2 is off by at most error (|x| + |c|)^2, which is below error (8 |x|^2 + 2 d^2).
    const double error = to_double(tile.cols + 8) * epsilon;
    with_packs([=, origin = origin_.data(), squares = squares_.data(),
                panels = view(panels_)]<class P>() FOLDWISE_INLINE {
      constexpr Index packs = P::width == 8 ? 3 : 2;
      UpcomingRows next = upcoming;
      const Index share = divide_up(packs * P::width, panels.cols);
      // NOLINTBEGIN(*-avoid-c-arrays): must be plain to stay in registers
      for (Index first = 0; first < tile.rows; first += packs * P::width) {
        P lengths[packs];
        P least[packs];
        P second[packs];
        P label[packs];
        FOLDWISE_UNROLL for (Index i = 0; i < packs; ++i) {
          lengths[i] = label[i] = P::all(0);
          least[i] = second[i] = P::all(infinity);
        }
        for (Index j = 0; j < tile.cols; ++j) {
          FOLDWISE_UNROLL for (Index i = 0; i < packs; ++i) {
            const P x = P::load(tile.column(j) + first + i * P::width) - P::all(origin[j]);
            x.store(centred.data + (j * packs + i) * P::width);
            lengths[i] = lengths[i].plus_product(x, x);
          }
        }
        for (Index panel = 0; panel < panels.cols; ++panel) {
          next.fetch(share);
          P scores[group][packs];
          FOLDWISE_UNROLL for (Index c = 0; c < group; ++c) {
            FOLDWISE_UNROLL for (Index i = 0; i < packs; ++i) scores[c][i] = P::all(squares[panel * group + c]);
          }
          for (Index j = 0; j < tile.cols; ++j) {
            P x[packs];
            FOLDWISE_UNROLL for (Index i = 0; i < packs; ++i) x[i] = P::load(centred.data + (j * packs + i) * P::width);
            FOLDWISE_UNROLL for (Index c = 0; c < group; ++c) {
              const P factor = P::all(panels.column(panel)[j * group + c]);
              FOLDWISE_UNROLL for (Index i = 0; i < packs; ++i) scores[c][i] = scores[c][i].plus_product(x[i], factor);
            }
          }
          FOLDWISE_UNROLL for (Index c = 0; c < group; ++c) {
            const P name = P::all(to_double(panel * group + c));
            FOLDWISE_UNROLL for (Index i = 0; i < packs; ++i)
                keep_two_least(scores[c][i].lanes, name.lanes, least[i].lanes, second[i].lanes, label[i].lanes);
          }
        }
        FOLDWISE_UNROLL for (Index i = 0; i < packs; ++i) {
          const Index row = first + i * P::width;
          const P doubt = P::all(8 * error) * lengths[i];
          ((least[i] + lengths[i]) * P::all(1 + 2 * error) + doubt).store(ranks.column(0) + row);
          ((second[i] + lengths[i]) * P::all(1 - 2 * error) - doubt).store(ranks.column(1) + row);
          label[i].store(ranks.column(2) + row);
        }
      }
      // NOLINTEND(*-avoid-c-arrays)
    });
  }

  [[nodiscard]] FOLDWISE_OUT_OF_LINE Answer measure(ConstView row) const {
    double least = infinity;
    double second = infinity;
    int label = 0;
    for (Index c = 0; c < centroids_.cols; ++c) {
      double sum = 0;
      for (Index j = 0; j < row.cols; ++j) sum += square(row(0, j) - centroids_(j, c));
      if (sum < least) label = static_cast<int>(c);
      second = std::min(second, std::max(sum, least));
      least = std::min(least, sum);
    }
    if (least == infinity) return {0, not_a_number};
    return {label, std::sqrt(second) * (1 - to_double(row.cols + 8) * epsilon) - std::sqrt(least)};
  }

  ConstView centroids_;
  VectorXd origin_;
  VectorXd squares_;  ///< |c|^2, and infinity up to a whole group.
  MatrixXd panels_;   ///< -2 c. A column interleaves a group of centroids.
};

/// The nearest centroid of every row, or -1 where the distances are not finite.
inline Eigen::VectorXi nearest_centroids(const Source& x, ConstView centroids) {
  const NearestCentroid nearest(centroids);
  Eigen::VectorXi labels(x.rows());
  for_each_tile(x, centroids.cols, [&](IndexSpan rows, View tile, const UpcomingRows& upcoming, Scratch& scratch) {
    NearestCentroid::Answers answers;
    nearest.find(tile, std::ssize(rows), upcoming, scratch, answers);
    for (Index i = 0; i < std::ssize(rows); ++i)
      labels[at(rows, i)] = is_nan(at(answers, i).margin) ? -1 : at(answers, i).label;
  });
  return labels;
}

}  // namespace foldwise::detail
