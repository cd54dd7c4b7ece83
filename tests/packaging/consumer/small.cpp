// Enough to show that the headers, Eigen and the standard arrive, for the routes that differ in nothing else.
#include <foldwise/selection/k_fold.hpp>

int main() { return foldwise::KFold{.folds = 3}.split(Eigen::VectorXd::Zero(6)).size() == 3 ? 0 : 1; }
