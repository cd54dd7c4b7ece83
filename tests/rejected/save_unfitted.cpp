// Error: foldwise: save and load need a fitted model

#include <foldwise/io/json.hpp>

void misuse() { foldwise::save("model.json", foldwise::Ridge{}); }
