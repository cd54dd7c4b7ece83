#pragma once

#include <foldwise/detail/solvers/lasso/coordinate_descent.hpp>
#include <foldwise/detail/solvers/lasso/qr_factor.hpp>
#include <foldwise/detail/solvers/lasso/screening.hpp>
#include <foldwise/detail/solvers/lasso/tied_minima.hpp>
#include <iterator>

namespace foldwise::detail {

/// Solves a batch of alphas on screened candidates, then certifies the whole batch in one pass over the features.
/// The candidates are solved for on a Cholesky factor; by coordinate descent once they are too many to factor; and on
/// an orthogonal factor if their products turn out to be too ill conditioned. If the settings ask for coordinate
/// descent, it takes the place of both factors. Of tied minima, the result is the one of least norm.
class ElasticNetPath {
 public:
  ElasticNetPath(const CentredProblem& problem, const ElasticNetSettings& settings)
      : problem_(problem),
        penalty_(problem, settings),
        from_moments_(problem.set().has_moments()),
        slot_of_(to_size(problem.features()), -1),
        face_(working_),
        active_set_(face_, working_.features, penalty_, false),
        ties_(problem, penalty_, 1, problem.norms()[problem.features()]) {
    const Index p = problem.features();
    working_.target_length = problem.norms()[p];
    if (from_moments_) {
      slot_of_ = working_.features = consecutive(p);
      working_.gram = problem.gram(consecutive(p + 1));
      working_.with_target = with_target_ = working_.gram.col(p).head(p);
    } else {
      target_ = problem.read(problem.target_columns());
      with_target_ = to_matrix(view(problem.columns().correlate(target_)).transposed());
    }
  }

  /// Each feature times the target.
  [[nodiscard]] const VectorXd& target_correlations() const { return with_target_; }

  std::vector<SparseSolution> solve(std::span<const double> alphas) {
    constexpr std::size_t screened_batch = 12;
    Screening screening(problem_, penalty_, with_target_);
    if (!screens()) screening.admit_all();
    if (penalty_.settings().solver == LassoSolver::coordinate_descent) descent_.emplace(problem_, penalty_, latest_);
    std::vector<SparseSolution> path;
    while (path.size() < alphas.size()) {
      const auto batch = alphas.subspan(
          path.size(), std::min<std::size_t>(screens() ? screened_batch : 128, alphas.size() - path.size()));
      if (screens())
        screening.extend(batch.back(),
                         (problem_.is_wide() ? 100 : 40) + std::ssize(latest_.features) / (descends_on_rows_ ? 1 : 2));
      if (advance(batch, screening, path)) continue;
      if (problem_.root_is_too_dense()) {
        descend_on_rows();
      } else {
        finish_orthogonally(alphas.subspan(path.size()), path);
      }
    }
    ties_.resolve(path);
    return path;
  }

  /// The correlations of every feature with each solution's residual, solutions x features, and the residuals' squares.
  [[nodiscard]] std::pair<MatrixXd, VectorXd> correlations(const SolutionBlock& block) const {
    const Index count = block.values.cols();
    VectorXd rss(count);
    if (!from_moments_) {
      MatrixXd residuals(target_.size(), count);
      for (Index k = 0; k < count; ++k) std::copy_n(target_.data(), target_.size(), &residuals(0, k));
      problem_.columns().add_combination(residuals, block.features, block.values, -1);
      for (Index k = 0; k < count; ++k) rss[k] = dot(&residuals(0, k), &residuals(0, k), target_.size());
      return {problem_.columns().correlate(residuals), rss};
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
    return {std::move(result), rss};
  }

 private:
  [[nodiscard]] bool screens() const { return !from_moments_ || problem_.features() > 128; }

  /// Appends the solutions of the batch up to the first that fails. Returns false if the factor is not accurate enough.
  bool advance(std::span<const double> batch, Screening& screening, std::vector<SparseSolution>& path) {
    if (!descends_on_rows_ && !add_to_working_set(screening.candidates())) descend_on_rows();
    if (descent_ && !descends_on_rows_) descent_->use(std::make_unique<GramResidual>(working_, slot_of_));
    Indices slots = screening.candidates();
    for (Index& slot : slots) slot = descent_ ? slot : at(slot_of_, slot);
    std::vector<SparseSolution> solutions;
    for (const double alpha : batch) {
      problem_.data().poll();
      std::optional<SparseSolution> solution =
          descent_ ? descent_->solve(alpha, slots) : active_set_.solve(alpha, slots);
      if (!solution) return false;
      solutions.push_back(std::move(*solution));
    }
    latest_ = solutions.back();
    const SolutionBlock block(solutions, problem_.features());
    const auto [gradients, rss] = correlations(block);
    const std::vector<Certificate> certificates = certify(problem_, penalty_, batch, block, gradients, rss);
    Index accepted = 0;
    for (const Certificate& certificate : certificates) {
      if (!certificate.has_small_gap || (!descent_ && (certificate.has_violator || certificate.is_doubtful))) break;
      accept(at(batch, accepted), std::move(at(solutions, accepted)), view(gradients).row_range(accepted, 1),
             certificate, path);
      ++accepted;
    }
    const bool missed_some = screening.observe(batch, gradients, accepted);
    if (accepted == std::ssize(batch)) {
      if (screens()) screening.keep_only(latest_.features);
      return true;
    }
    if (missed_some) return true;
    if (descent_ && !descent_->tighten()) penalty_.give_up(at(batch, accepted));
    return descent_.has_value();
  }

  void accept(double alpha, SparseSolution solution, ConstView gradient, const Certificate& certificate,
              std::vector<SparseSolution>& path) {
    ties_.note(std::ssize(path), alpha, solution, gradient, certificate.contenders, !descent_);
    path.push_back(std::move(solution));
  }

  /// Returns false if that would make the working set too large to be worth factoring.
  bool add_to_working_set(IndexSpan candidates) {
    Indices fresh;
    std::copy_if(candidates.begin(), candidates.end(), std::back_inserter(fresh),
                 [&](Index j) { return at(slot_of_, j) < 0; });
    if (fresh.empty()) return true;
    const Index old_size = std::ssize(working_.features);
    const Index size = old_size + std::ssize(fresh);
    const bool sweeps_are_cheap = problem_.data().sparse() != nullptr && problem_.features() > 1500;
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
    face_.release();
    if (!from_moments_) working_ = {};
    if (!descent_) descent_.emplace(problem_, penalty_, latest_);
    descent_->use(std::make_unique<RowResidual>(problem_, target_));
    descends_on_rows_ = true;
  }

  /// With every feature a candidate, the active set's own test of optimality is the certificate.
  void finish_orthogonally(std::span<const double> alphas, std::vector<SparseSolution>& path) {
    QrFactor face(problem_.root(), select(problem_.noise(), problem_.varying()));
    ActiveSet active_set(face, problem_.varying(), penalty_, true);
    const Indices slots = consecutive(std::ssize(problem_.varying()));
    std::vector<SparseSolution> solutions;
    for (const double alpha : alphas) solutions.push_back(active_set.solve(alpha, slots).value());
    const SolutionBlock block(solutions, problem_.features());
    const auto [gradients, rss] = correlations(block);
    const std::vector<Certificate> certificates = certify(problem_, penalty_, alphas, block, gradients, rss);
    for (Index k = 0; k < std::ssize(alphas); ++k)
      accept(at(alphas, k), std::move(at(solutions, k)), view(gradients).row_range(k, 1), at(certificates, k), path);
  }

  const CentredProblem& problem_;
  ElasticNetPenalty penalty_;
  bool from_moments_;
  VectorXd target_;
  VectorXd with_target_;
  WorkingSet working_;
  Indices slot_of_;
  CholeskyFactor face_;
  ActiveSet active_set_;
  TiedMinima ties_;
  std::optional<CoordinateDescent> descent_;
  bool descends_on_rows_ = false;
  SparseSolution latest_;
};

}  // namespace foldwise::detail
