#pragma once

#include <foldwise/detail/solvers/lasso/coordinate_descent.hpp>
#include <foldwise/detail/solvers/lasso/qr_factor.hpp>
#include <foldwise/detail/solvers/lasso/screening.hpp>
#include <foldwise/detail/solvers/lasso/tied_minima.hpp>

namespace foldwise::detail {

/// The verdict on one solution, from correlations that were computed afresh for every feature.
struct Certificate {
  bool has_small_gap = false;
  bool has_violator = false;  ///< Whether moving some coefficient from zero would lower the objective.
  bool is_doubtful = false;   ///< Whether rounding error in the correlations could hide such a coefficient.
  Indices contenders = {};  ///< The features at zero whose correlation is near its bound: another minimum may use them.
};

/// Checks each solution against the duality gap, whose dual point is the residual, shrunk until it is feasible. The
/// ridge part counts as further rows of A. `correlations` is solutions x features, and `rss` has one per solution.
inline std::vector<Certificate> certify(const CentredProblem& problem, const ElasticNetPenalty& penalty,
                                        std::span<const double> alphas, const SolutionBlock& block,
                                        const MatrixXd& correlations, const VectorXd& rss) {
  const Index count = std::ssize(alphas);
  const double target_length = problem.target_length();
  VectorXd rounding_scale = filled(count, target_length);  // |y| + sum of |w[j]| |A[j]|
  for (Index k = 0; k < count; ++k) {
    for (Index i = 0; i < block.values.rows(); ++i)
      rounding_scale[k] += std::abs(block.values(i, k)) * problem.norms()[at(block.features, i)];
  }
  std::vector<Certificate> certificates(to_size(count));
  VectorXd shrink = filled(count, 1);
  VectorXd l1_terms = filled(count, 0);
  VectorXd alignments = filled(count, 0);
  VectorXd squares = rss;
  Index next_used = 0;
  for (const Index j : problem.varying()) {
    const bool is_used = next_used < block.values.rows() && at(block.features, next_used) == j;
    const double l1_unit = penalty.l1(j);
    const double unit_error = correlation_rounding * problem.norms()[j];
    for (Index k = 0; k < count; ++k) {
      const double l1 = at(alphas, k) * l1_unit;
      const double rounding_error = unit_error * rounding_scale[k];
      const double w = is_used ? block.values(next_used, k) : 0;
      double correlation = correlations(k, j);
      if (w != 0) {
        const double l2 = at(alphas, k) * penalty.l2(j);
        correlation -= l2 * w;
        squares[k] += l2 * w * w;
        l1_terms[k] += l1 * std::abs(w);
        alignments[k] += correlation * w;
      }
      const double steepness = penalty.steepness(correlation);
      if (steepness <= near_bound * l1 - rounding_error) continue;
      if (w == 0) at(certificates, k).contenders.push_back(j);
      if (steepness <= l1 - rounding_error) continue;
      if (steepness > l1 + rounding_error) shrink[k] = std::min(shrink[k], (l1 + rounding_error) / steepness);
      if (w != 0) continue;
      at(certificates, k).has_violator |= steepness > l1 + rounding_error;
      at(certificates, k).is_doubtful |= steepness <= l1 + rounding_error && rounding_error > 1e-6 * l1;
    }
    next_used += is_used ? 1 : 0;
  }
  for (Index k = 0; k < count; ++k) {
    const double gap = square(1 - shrink[k]) * squares[k] / 2 + l1_terms[k] - shrink[k] * alignments[k];
    const double allowed = penalty.settings().tolerance * square(target_length) / 2 +
                           correlation_rounding * target_length * rounding_scale[k];
    at(certificates, k).has_small_gap = gap <= allowed;
    at(certificates, k).is_doubtful |= rounding_scale[k] > 1e3 * target_length;
  }
  return certificates;
}

/// The elastic net along descending alphas. It solves a batch of alphas on screened candidates, and then certifies the
/// batch in one pass over all the features. It uses an active set on a Cholesky factor; coordinate descent if the
/// candidates are too many to factor, or if the settings ask for it; and an active set on a QR factor if the Gram
/// matrix turns out to be too ill conditioned. Of tied minima, the result is the one of least norm.
class ElasticNetSolver {
 public:
  ElasticNetSolver(const CentredProblem& problem, const ElasticNetSettings& settings)
      : problem_(problem),
        penalty_(problem, settings),
        from_moments_(problem.set().has_moments()),
        slot_of_(to_size(problem.features()), -1),
        factor_(working_),
        active_set_(factor_, working_.features, penalty_, false),
        ties_(problem, penalty_, 1, problem.target_length()) {
    const Index p = problem.features();
    working_.target_length = problem.target_length();
    if (from_moments_) {
      slot_of_ = working_.features = consecutive(p);
      working_.gram = problem.gram(consecutive(p + 1));
      working_.with_target = with_target_ = to_matrix(view(working_.gram).block(0, p, p, 1));
    } else {
      target_ = problem.read(problem.target_columns());
      with_target_ = to_matrix(view(problem.columns().correlate(target_)).transposed());
    }
  }

  /// Returns A' y.
  [[nodiscard]] const VectorXd& target_correlations() const { return with_target_; }

  /// Returns the solution at each of the descending `alphas`. It can be called only once.
  std::vector<SparseSolution> solve(std::span<const double> alphas) {
    // With moments at hand, a scan of this many features costs less than screening them.
    constexpr Index few_features = 128;
    const bool screens = !from_moments_ || problem_.features() > few_features;
    const std::size_t batch_size = screens ? 12 : 128;
    Screening screening(problem_, penalty_, with_target_);
    if (penalty_.settings().solver == LassoSolver::coordinate_descent) descent_.emplace(problem_, penalty_, latest_);
    while (path_.size() < alphas.size()) {
      const auto rest = alphas.subspan(path_.size());
      const auto batch = rest.first(std::min(batch_size, rest.size()));
      const Index most_new = (problem_.is_wide() ? 100 : 40) + latest_.size() / (descends_on_rows_ ? 1 : 2);
      if (screens) screening.extend(batch.back(), most_new);
      if (advance(batch, screens ? &screening : nullptr)) continue;
      if (problem_.root_is_too_dense()) {
        descend_on_rows();
      } else {
        finish_by_qr(alphas.subspan(path_.size()));
      }
    }
    ties_.resolve(path_);
    return std::move(path_);
  }

  /// Returns the correlations of each solution's residual with the features, solutions x features, and sets its `rss`.
  [[nodiscard]] MatrixXd correlations(const SolutionBlock& block, VectorXd& rss) const {
    const Index count = block.values.cols();
    rss.resize(count);
    if (!from_moments_) {
      MatrixXd residuals(target_.size(), count);
      for (Index k = 0; k < count; ++k) std::copy_n(target_.data(), target_.size(), &residuals(0, k));
      problem_.columns().add_combination(residuals, block.features, block.values, -1);
      for (Index k = 0; k < count; ++k) rss[k] = dot(&residuals(0, k), &residuals(0, k), target_.size());
      return problem_.columns().correlate(residuals);
    }
    const Index p = problem_.features();
    MatrixXd combinations = zeros(count, p + 1);  // of [A y], giving the residuals
    for (Index k = 0; k < count; ++k) {
      for (Index i = 0; i < block.values.rows(); ++i) combinations(k, at(block.features, i)) = -block.values(i, k);
      combinations(k, p) = 1;
    }
    MatrixXd result = product(combinations, working_.gram);
    for (Index k = 0; k < count; ++k) {
      rss[k] = result(k, p);
      for (const Index j : block.features) rss[k] += combinations(k, j) * result(k, j);
    }
    return result;
  }

 private:
  /// Appends the solutions of the batch up to the first that fails. Returns false if the factor is not accurate enough.
  bool advance(std::span<const double> batch, Screening* screening) {
    Indices slot_list = screening != nullptr ? screening->candidates() : problem_.varying();
    if (!descends_on_rows_ && !add_to_working_set(slot_list)) descend_on_rows();
    if (descent_ && !descends_on_rows_) descent_->use(std::make_unique<GramResidual>(working_, slot_of_));
    if (!descent_) slot_list = select(slot_of_, slot_list);
    std::vector<SparseSolution> solutions(batch.size());
    for (Index a = 0; a < std::ssize(batch); ++a) {
      problem_.data().poll();
      std::optional<SparseSolution> solution =
          descent_ ? descent_->solve(at(batch, a), slot_list) : active_set_.solve(at(batch, a), slot_list);
      if (!solution) return false;
      at(solutions, a) = std::move(*solution);
    }
    latest_ = solutions.back();

    MatrixXd gradients;
    const Index accepted = accept(batch, solutions, false, gradients);
    if (screening != nullptr && screening->observe(batch, gradients, accepted, latest_.features)) return true;
    if (accepted == std::ssize(batch)) return true;
    if (!descent_ || descent_->tighten()) return descent_.has_value();
    throw ConvergenceError(join({problem_.data().caller, ": rounding error prevents a certified solution at alpha ",
                                 at(batch, accepted), "; raise alpha or tolerance"}));
  }

  /// Appends the `solutions` up to the first that is not certified, or all if they `are_exact`. Returns how many, and
  /// sets the `gradients` to the correlations of all of them.
  Index accept(std::span<const double> alphas, std::span<SparseSolution> solutions, bool are_exact,
               MatrixXd& gradients) {
    const SolutionBlock block(solutions, problem_.features());
    VectorXd rss;
    gradients = correlations(block, rss);
    Index count = 0;
    for (const Certificate& verdict : certify(problem_, penalty_, alphas, block, gradients, rss)) {
      if (!are_exact && (!verdict.has_small_gap || (!descent_ && (verdict.has_violator || verdict.is_doubtful)))) break;
      ties_.note(std::ssize(path_), at(alphas, count), at(solutions, count), view(gradients).row_range(count, 1),
                 verdict.contenders, !descent_);
      path_.push_back(std::move(at(solutions, count++)));
    }
    return count;
  }

  /// Adds the candidates that are new. Returns false if the working set would be too large to be worth factoring.
  bool add_to_working_set(Indices fresh) {
    erase_where(fresh, [&](Index j) { return at(slot_of_, j) >= 0; });
    if (fresh.empty()) return true;
    const Index old_size = std::ssize(working_.features);
    const Index size = old_size + std::ssize(fresh);
    // A factor costs the cube of its size, whereas a sweep over a large sparse X costs only its entries.
    const bool sweeps_are_cheap = problem_.data().is_sparse() && problem_.features() > 1500;
    if (size > (sweeps_are_cheap ? 512 : 4096)) return false;
    for (const Index j : fresh) {
      at(slot_of_, j) = std::ssize(working_.features);
      working_.features.push_back(j);
    }
    reserve_square(working_.gram, old_size, size);
    const MatrixXd products = problem_.columns().cross(fresh, working_.features);
    copy(products, view(working_.gram).block(old_size, 0, size - old_size, size));
    copy(view(products).transposed(), view(working_.gram).block(0, old_size, size, size - old_size));
    working_.with_target = select(with_target_, working_.features);
    return true;
  }

  void descend_on_rows() {
    if (target_.size() == 0) target_ = problem_.read(problem_.target_columns());
    factor_.release();
    if (!from_moments_) working_ = {};
    if (!descent_) descent_.emplace(problem_, penalty_, latest_);
    descent_->use(std::make_unique<RowResidual>(problem_, target_));
    descends_on_rows_ = true;
  }

  /// With every feature a candidate, the active set's own test of optimality is the certificate.
  void finish_by_qr(std::span<const double> alphas) {
    QrFactor factor(problem_.root(), select(problem_.noise(), problem_.varying()));
    ActiveSet active_set(factor, problem_.varying(), penalty_, true);
    const Indices slot_list = consecutive(std::ssize(problem_.varying()));
    std::vector<SparseSolution> solutions;
    for (const double alpha : alphas) solutions.push_back(active_set.solve(alpha, slot_list).value());
    MatrixXd gradients;
    accept(alphas, solutions, true, gradients);
  }

  const CentredProblem& problem_;
  ElasticNetPenalty penalty_;
  bool from_moments_;
  VectorXd target_;
  VectorXd with_target_;
  WorkingSet working_;
  Indices slot_of_;
  CholeskyFactor factor_;
  ActiveSet active_set_;
  TiedMinima ties_;
  std::optional<CoordinateDescent> descent_;
  bool descends_on_rows_ = false;
  SparseSolution latest_;  ///< The last solution that was tried, certified or not.
  std::vector<SparseSolution> path_;
};

}  // namespace foldwise::detail
