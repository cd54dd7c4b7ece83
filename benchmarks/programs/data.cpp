#include "data.hpp"

#include <fstream>
#include <stdexcept>

namespace benchmarks {
namespace {

template <class Scalar = double>
Eigen::VectorX<Scalar> read(const std::filesystem::path& path) {
  const auto bytes = static_cast<std::streamsize>(std::filesystem::file_size(path));
  Eigen::VectorX<Scalar> values(bytes / std::streamsize{sizeof(Scalar)});
  if (bytes % std::streamsize{sizeof(Scalar)} != 0 ||
      !std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(values.data()), bytes)) {
    throw std::runtime_error("cannot read " + path.string());
  }
  return values;
}

}  // namespace

Data read_data(const std::filesystem::path& folder) {
  Data data;
  data.folder = folder;
  const auto shape = read<int>(folder / "shape");
  if (std::filesystem::exists(folder / "X")) {
    data.X = read(folder / "X").reshaped(shape(0), shape(1));
  } else {
    const auto starts = read<int>(folder / "X_starts");
    const auto rows = read<int>(folder / "X_rows");
    const auto values = read(folder / "X_values");
    data.sparse_X = Eigen::Map<const Eigen::SparseMatrix<double>>(shape(0), shape(1), values.size(), starts.data(),
                                                                  rows.data(), values.data());
  }
  data.y = read(folder / "y");
  data.weights = read(folder / "weights");
  data.lasso_alphas = read(folder / "lasso_alphas");
  data.ridge_alphas = read(folder / "ridge_alphas");
  return data;
}

}  // namespace benchmarks
