#include <foldwise/core/geomspace.hpp>
#include <foldwise/detail/search/alpha_ladder.hpp>

namespace foldwise::detail {

FOLDWISE_ENTRY AlphaLadder::AlphaLadder(const VectorXd& alphas, std::optional<double> probe, bool may_grow)
    : alphas_(alphas.data(), alphas.data() + alphas.size()),
      first_count_(alphas.size()),
      rounds_left_(may_grow && alphas.size() > 1 ? (probe ? 4 : 7) : 0),
      probe_(probe),
      decades_(probe ? 2 : 0.25) {}

FOLDWISE_ENTRY std::vector<double> AlphaLadder::to_score() const {
  std::vector<double> result = alphas_;
  if (probe_ && *probe_ < alphas_.back() && rounds_left_ > 0) result.push_back(*probe_);
  return result;
}

FOLDWISE_ENTRY bool AlphaLadder::grow(const ScoreTable& table) {
  constexpr double smallest = 1e-280;
  // Separable classes have no fit at alpha 0, so a tiny alpha has to stand in for it.
  if (probe_ == 0.0 && table.means().size() > size() && table.failure(size())) {
    probe_ = 1e-6 * alphas_.back();
    return true;
  }
  if (rounds_left_ == 0 || alphas_.back() < smallest || !promises_more(table)) return false;
  const double per_decade =
      to_double(first_count_ - 1) / (std::log10(alphas_.front()) - std::log10(at(alphas_, first_count_ - 1)));
  const auto count = static_cast<Index>(std::ceil(std::clamp(per_decade * decades_, 2.0, to_double(first_count_))));
  const VectorXd further = geomspace(alphas_.back(), alphas_.back() * std::pow(10.0, -decades_), count + 1);
  alphas_.insert(alphas_.end(), further.data() + 1, further.data() + further.size());
  decades_ *= 2;
  --rounds_left_;
  return true;
}

FOLDWISE_ENTRY bool AlphaLadder::promises_more(const ScoreTable& table) const {
  double best = infinity;
  double worst = -infinity;
  for (Index a = 0; a < size(); ++a) {
    best = std::min(best, table.loss(a));
    if (!table.failure(a)) worst = std::max(worst, table.loss(a));
  }
  if (best == infinity) return false;
  // A gain counts if it is a fair share of the loss that is left. A rising score is taken to end at 1.
  const double left = std::abs(table.metric().higher_is_better ? 1 + best : best);
  const double negligible = 0.005 * left + 1e-12 * (worst - best);
  const bool is_probed = table.means().size() > size() && !table.failure(size());
  if (is_probed && table.loss(size()) < best - negligible) return true;
  // Near the unpenalised fit, the excess loss goes as the square of alpha. Without a probe to fall back on, a wide
  // last step is not trusted to show that.
  const Index last = size() - 1;
  const double step = at(alphas_, last - 1) / alphas_.back();
  const double gain = table.loss(last - 1) - table.loss(last);
  return table.loss(last) == best && gain / (is_probed ? square(step) - 1 : 2 * std::log(step)) > negligible;
}

}  // namespace foldwise::detail
