#pragma once

#include <foldwise/foldwise.hpp>

/// The first coefficient. It has a file of its own, so that two units that include foldwise must link.
double slope(const foldwise::LinearModel& model);
