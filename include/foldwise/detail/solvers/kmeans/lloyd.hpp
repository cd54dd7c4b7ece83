#pragma once

#include <foldwise/detail/solvers/kmeans/clustering.hpp>
#include <foldwise/detail/solvers/kmeans/nearest_centroid.hpp>
#include <foldwise/detail/solvers/kmeans/points.hpp>

namespace foldwise::detail {

/// Lloyd's iteration, which skips the points that cannot have changed cluster. In one step a point's margin over the
/// other centroids shrinks by at most the move of its own plus the greatest other move (Hamerly's bound). Those amounts
/// are summed by cluster, so a point costs one comparison until its margin is used up.
class Lloyd {
 public:
  /// Borrows the points. The centroids are columns.
  Lloyd(const Points& points, MatrixXd centroids)
      : points_(points),
        centroids_(std::move(centroids)),
        labels_(points.size()),
        expiries_(filled(points.size(), -1)),
        drifts_(filled(centroids_.cols(), 0)),
        sums_(points, centroids_.cols()),
        movers_(to_size(divide_up(points.size(), height))),
        origins_(points.size()),
        examined_(points.size()) {
    std::fill_n(labels_.data(), labels_.size(), 0);
  }

  /// Ends when no label changes, or when the centroids' squared moves sum to at most `small_shift`.
  Clustering run(Index max_iterations, double small_shift) && {
    assign();
    Index iterations = 0;
    bool converged = false;
    while (!converged && iterations++ < max_iterations) {
      MatrixXd next = means();
      const bool is_settled = shift_to(next) <= small_shift;
      // The final centroids come from fresh sums, without the rounding error of points that came and went.
      if ((is_settled || iterations == max_iterations) && !is_recounted_) {
        recount();
        next = means();
      }
      const double shift = shift_to(next);
      move_to(std::move(next));
      const Index changes = assign();
      converged =
          changes == 0 ? is_settled || iterations == max_iterations : shift <= small_shift && !sums_.has_empty();
    }
    const double inertia = dot(points_.weights(), squared_distances(centroids_));
    return {std::move(centroids_), std::move(labels_), inertia, std::min(iterations, max_iterations), converged};
  }

 private:
  static constexpr Index height = 4096;

  /// Gives every point its nearest centroid, and returns how many changed.
  Index assign() {
    const NearestCentroid nearest(centroids_);
    const double each = 10 + to_double(points_.dimensions()) * (0.3 + to_double(centroids_.cols()) / 32);
    const Index blocks = std::ssize(movers_);
    const Index threads = threads_for(blocks, to_double(points_.size()) + to_double(examined_) * each);
    if (std::ssize(tiles_) < threads) tiles_.resize(to_size(threads));
    Indices examined(movers_.size());
    parallel_for(blocks, threads, [&](Index block, Index worker) {
      at(examined, block) = assign_block(block, nearest, at(tiles_, worker));
    });
    Index changes = examined_ = 0;
    for (const Indices& movers : movers_) changes += std::ssize(movers);
    for (const Index count : examined) examined_ += count;
    if (sums_.is_sound() && changes <= points_.size() / 8) {
      for (const Indices& movers : movers_) {
        UpcomingRows upcoming(points_.source(), movers);
        upcoming.fetch(8);
        for (const Index i : movers) {
          upcoming.fetch(1);
          sums_.move(i, origins_[i], labels_[i]);
        }
      }
      is_recounted_ = is_recounted_ && changes == 0;
      if (sums_.is_sound()) return changes;
    }
    recount();
    return changes;
  }

  /// Assigns the points of one block whose margins are used up, and returns how many those were.
  Index assign_block(Index index, const NearestCentroid& nearest, RowTile& tile) {
    at(movers_, index).clear();
    std::array<Index, height> expired;
    Index count = 0;
    for (Index i = index * height, end = std::min(i + height, points_.size()); i < end; ++i) {
      at(expired, count) = i;  // with no branch, which could not be predicted
      count += expiries_[i] > drifts_[labels_[i]] ? 0 : 1;
    }

    const IndexSpan due = slice(expired, 0, count);
    const Source& source = points_.source();
    UpcomingRows(source, due).fetch(RowTile::most_rows);
    NearestCentroid::Answers answers;
    for (Index first = 0; first < count; first += RowTile::most_rows) {
      const IndexSpan rows = slice(due, first, RowTile::most_rows);
      const UpcomingRows upcoming(source, slice(due, first + std::ssize(rows), RowTile::most_rows));
      nearest.find(tile.read(source, rows), std::ssize(rows), upcoming, tile.workspace(), answers);
      for (Index k = 0; k < std::ssize(rows); ++k) {
        const Index i = at(rows, k);
        const auto [label, margin] = at(answers, k);
        expiries_[i] = (drifts_[label] + margin) * (1 - 4 * epsilon);
        if (label == labels_[i]) continue;
        at(movers_, index).push_back(i);
        origins_[i] = std::exchange(labels_[i], label);
      }
    }
    return count;
  }

  void recount() {
    sums_.recount(labels_);
    is_recounted_ = true;
  }

  /// An empty cluster goes to the point that is farthest from any centroid, unless every point lies on one.
  [[nodiscard]] MatrixXd means() const {
    MatrixXd next = centroids_;
    sums_.set_means(next);
    if (!sums_.has_empty()) return next;
    VectorXd squares = squared_distances(next);
    for (Index c = 0; c < next.cols(); ++c) {
      if (!sums_.is_empty(c)) continue;
      const Index farthest = std::max_element(squares.data(), squares.data() + squares.size()) - squares.data();
      if (squares[farthest] == 0) break;
      std::copy_n(points_[farthest], next.rows(), view(next).column(c));
      for (Index i = 0; i < squares.size(); ++i)
        squares[i] = std::min(squares[i], squared_distance(points_[i], points_[farthest], next.rows()));
    }
    return next;
  }

  [[nodiscard]] double shift_to(const MatrixXd& next) const {
    return squared_distance(next.data(), centroids_.data(), next.size());
  }

  void move_to(MatrixXd next) {
    VectorXd moves(next.cols());
    for (Index c = 0; c < moves.size(); ++c)
      moves[c] = std::sqrt(squared_distance(view(next).column(c), view(centroids_).column(c), next.rows()));
    const Index fastest = std::max_element(moves.data(), moves.data() + moves.size()) - moves.data();
    double runner_up = 0;
    for (Index c = 0; c < moves.size(); ++c) runner_up = c == fastest ? runner_up : std::max(runner_up, moves[c]);
    const double round_up = 1 + to_double(next.rows() + 8) * epsilon;
    for (Index c = 0; c < moves.size(); ++c)
      drifts_[c] = (drifts_[c] + moves[c] + (c == fastest ? runner_up : moves[fastest])) * round_up;
    centroids_ = std::move(next);
  }

  /// From each point to the centroid of its label.
  [[nodiscard]] VectorXd squared_distances(ConstView centroids) const {
    VectorXd squares(points_.size());
    const Index threads = threads_for(std::ssize(movers_), to_double(squares.size() * (centroids.rows + 16)) / 4);
    parallel_for(std::ssize(movers_), threads, [&](Index block, Index /*worker*/) {
      for (Index i = block * height; i < std::min<Index>((block + 1) * height, squares.size()); ++i)
        squares[i] = squared_distance(points_[i], centroids.column(labels_[i]), centroids.rows);
    });
    return squares;
  }

  const Points& points_;
  MatrixXd centroids_;
  Eigen::VectorXi labels_;
  VectorXd expiries_;  ///< A point keeps its label while its cluster's drift is below this.
  VectorXd drifts_;
  ClusterSums sums_;
  bool is_recounted_ = false;
  std::vector<Indices> movers_;  ///< The points of each block that the last assignment moved.
  Eigen::VectorXi origins_;      ///< The clusters that they left.
  std::vector<RowTile> tiles_;
  Index examined_;  ///< The points that the last assignment could not skip.
};

}  // namespace foldwise::detail
