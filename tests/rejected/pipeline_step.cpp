// Error: foldwise: every step but the last needs

#include <foldwise/foldwise.hpp>

namespace fw = foldwise;

void misuse(const Eigen::MatrixXd& X, const Eigen::VectorXd& y) { fw::Pipeline{fw::Ridge{}, fw::OLS{}}.fit(X, y); }
