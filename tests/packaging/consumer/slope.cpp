#include "slope.hpp"

double slope(const foldwise::LinearModel& model) { return model.coefficients()[0]; }
