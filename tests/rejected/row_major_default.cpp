// Error: EIGEN_DEFAULT_TO_ROW_MAJOR
// Flags: -DEIGEN_DEFAULT_TO_ROW_MAJOR

#include <foldwise/linear/ridge.hpp>
