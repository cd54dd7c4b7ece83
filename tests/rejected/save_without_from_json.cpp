// Error: foldwise: your model or pipeline step has no from_json

#include <foldwise/io/json.hpp>

struct Mine {};

void to_json(nlohmann::json& value, const Mine& model);

void misuse(const Mine& model) { foldwise::save("model.json", model); }
