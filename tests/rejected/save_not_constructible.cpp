// Error: foldwise: from_json cannot construct your type

#include <foldwise/io/json.hpp>

struct Mine {
  explicit Mine(double factor);
};

void to_json(nlohmann::json& value, const Mine& model);
void from_json(const nlohmann::json& value, Mine& model);

void misuse(const Mine& model) { foldwise::save("model.json", model); }
