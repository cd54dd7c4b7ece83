// Error: EIGEN_NO_AUTOMATIC_RESIZING
// Flags: -DEIGEN_NO_AUTOMATIC_RESIZING

#include <foldwise/linear/ridge.hpp>
