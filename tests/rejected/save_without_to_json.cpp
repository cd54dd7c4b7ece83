// Error: foldwise: your model or pipeline step has no to_json

#include <foldwise/io/json.hpp>

struct Mine {};

void misuse(const Mine& model) { foldwise::save("model.json", model); }
