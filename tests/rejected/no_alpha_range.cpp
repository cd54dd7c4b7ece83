// Error: foldwise: automatic alphas need a member alpha_range(set)
#include <foldwise/linear/alpha_grid.hpp>
#include <foldwise/linear/linear_model.hpp>

struct WithoutRange {
  double alpha = 1;
  using fast_paths_of = WithoutRange;
  bool operator==(const WithoutRange&) const = default;
  foldwise::LinearModel fit(const Eigen::MatrixXd& X, const Eigen::VectorXd& y) const;
  foldwise::LinearFits solve(const foldwise::TrainingSet& set) const;
  foldwise::LinearFits solve_path(const foldwise::TrainingSet& set, std::span<const double> alphas) const;
};

const Eigen::VectorXd alphas = foldwise::alpha_grid(WithoutRange{}, Eigen::MatrixXd(), Eigen::VectorXd());
