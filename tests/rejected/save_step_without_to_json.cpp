// Error: foldwise: your model or pipeline step has no to_json

#include <foldwise/io/json.hpp>

struct Mine {
  Eigen::MatrixXd transform(const Eigen::MatrixXd& X) const;
};

void misuse(const foldwise::PipelineModel<Mine, foldwise::LinearModel>& model) { foldwise::save("model.json", model); }
