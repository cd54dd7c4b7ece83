// Error: foldwise: this estimator is not fitted

#include <foldwise/io/json.hpp>

void misuse() { foldwise::save("model.json", foldwise::Ridge{}); }
