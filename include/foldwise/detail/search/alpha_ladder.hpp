#pragma once

#include <foldwise/detail/search/score_table.hpp>

namespace foldwise::detail {

/// The descending alphas of a search, which grow downwards while their scores show that a better one lies below.
class AlphaLadder {
 public:
  /// `probe`, if there is one, is a far smaller alpha that is scored but cannot win.
  AlphaLadder(const VectorXd& alphas, std::optional<double> probe, bool may_grow);

  [[nodiscard]] Index size() const { return std::ssize(alphas_); }

  /// The alphas, and then any probe that could still tell something.
  [[nodiscard]] std::vector<double> to_score() const;

  /// Adds smaller alphas, or moves the probe, if the scores of `to_score()` call for it. Returns whether it did.
  bool grow(const ScoreTable& table);

 private:
  /// Whether the probe is clearly better than the winner, or the least alpha wins and the loss is still falling.
  [[nodiscard]] bool promises_more(const ScoreTable& table) const;

  std::vector<double> alphas_;
  Index first_count_;
  Index rounds_left_;
  std::optional<double> probe_;
  /// How far the next round goes. Without a probe the data are wide or sparse, and a small alpha can be very slow.
  double decades_;
};

/// Candidates that choose their own alphas, as `AlphaCandidates` do.
template <class Candidates>
concept MakesLadder =
    OptsIn<Candidates> && requires(const Candidates& candidates) { candidates.at(std::vector<double>()); };

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/search/alpha_ladder.ipp>
#endif
