// A libFuzzer target, which is no part of the build:
//   clang++ -std=c++20 -O1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -Iinclude
//     -I/usr/include/eigen3 tests/io/csv_fuzzer.cpp && ./a.out -max_len=300 -max_total_time=60

#include <cstdint>
#include <cstdlib>
#include <foldwise/detail/csv/amounts.hpp>
#include <foldwise/io/csv.hpp>
#include <foldwise/io/libsvm.hpp>
#include <sstream>
#include <string>

namespace fw = foldwise;

namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

/// Any plain number that is read must be the one that `strtod` finds in the whole of its cell.
void check_numbers(const fw::Table& table, const std::string& name) {
  const Eigen::VectorXd values = table.vector(name, fw::Missing::keep);
  fw::Index row = 0;
  for (const std::string& text : table.text(name)) {
    std::string cell(fw::detail::csv::trim(text));
    const bool is_amount = fw::detail::csv::is_amount(cell);
    std::replace(cell.begin(), cell.end(), ',', '.');
    char* end = nullptr;
    const double value = values[row++];
    require(std::isnan(value) || is_amount || (value == std::strtod(cell.c_str(), &end) && *end == 0));
  }
}

void check_chunks(const std::string& text, const fw::CsvOptions& options, const fw::Table& whole) {
  std::istringstream stream(text);
  fw::CsvReader reader(stream, options);
  fw::Index row = 0;
  while (const auto chunk = reader.next(1)) require(chunk->line(0) == whole.line(row++));
  require(row == whole.rows());
}

template <class Call>
void allow_refusal(const Call& call) {
  try {
    call();
  } catch (const fw::InvalidArgument& error) {
    require(fw::detail::csv::find_bad_byte(error.what()) == std::string::npos);
  }
}

}  // namespace

/// The first byte chooses the options.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const std::string text(data + 1, data + size);
  const fw::CsvOptions options{.delimiter = "\0\0; "[data[0] % 4],
                               .thousands = "\0\0. "[data[0] / 4 % 4],
                               .header = data[0] / 16 % 4 < 2 ? std::nullopt : std::optional(data[0] / 16 % 2 == 0),
                               .skip_lines = data[0] / 128};
  allow_refusal([&] {
    std::istringstream stream(text);
    const fw::Table table = fw::read_csv(stream, options);
    check_chunks(text, options, table);
    for (const std::string& name : table.names()) {
      require(table.has(name));
      allow_refusal([&] { require(!table.profile(name).description.empty()); });
      allow_refusal([&] { require(table.time_order(name).allFinite()); });
      allow_refusal([&] { require(table.drop_missing({name}).matrix(table.schema({name})).allFinite()); });
      if (options.thousands == 0) allow_refusal([&] { check_numbers(table, name); });
    }
  });
  allow_refusal([&] {
    std::istringstream stream(text);
    const auto [X, y] = fw::read_libsvm(stream, {.columns = 1000, .zero_based = data[0] % 2 == 0});
    require(X.rows() == y.size() && Eigen::MatrixXd(X).allFinite());
  });
  return 0;
}
