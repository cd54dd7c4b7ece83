// Error: foldwise: an AnyModel hides its type; save *model.as<Model>()

#include <foldwise/io/json.hpp>

void misuse(const foldwise::AnyModel& model) { foldwise::save("model.json", model); }
