#include <foldwise/io/libsvm.hpp>

#include "io/csv_support.hpp"
#include "support/test.hpp"

namespace libsvm_test {

using namespace csv_support;

fw::SparseProblem read(const std::string& text, const fw::LibsvmOptions& options = {}) {
  std::istringstream stream(text);
  return fw::read_libsvm(stream, options);
}

TEST_CASE("A libsvm file gives a sparse X and y") {
  const auto [X, y] = read("# made up\n+1 1:0.5\t3:-2e1 # note\r\n\n-1\n2.5 qid:7  2:4 3:1 ");
  CHECK(flat(y) == Values{1, -1, 2.5});
  CHECK(flat(Eigen::MatrixXd(X)) == Values{0.5, 0, -20, 0, 0, 0, 0, 4, 1});
  CHECK(flat(Eigen::MatrixXd(read("1 0:7\n", {.columns = 3, .zero_based = true}).X)) == Values{7, 0, 0});
}

TEST_CASE("A bad libsvm file is refused with its line") {
  check_rejects([] { return read("1 1:1\n1 0:1\n"); }, {"line 2", "zero_based"});
  check_rejects([] { return read("1 2:1 2:1\n"); }, {"must ascend"});
  check_rejects([] { return read("1 2:nan\n"); }, {"finite number"});
  check_rejects([] { return read("1,2 2:1\n"); }, {"target"});
  check_rejects([] { return read("1 4:1\n", {.columns = 3}); }, {"limit of 3 columns"});
  check_rejects([] { return read("1 99999999999:1\n"); }, {"limit of 100000000 columns"});
  check_rejects([] { return read(""); }, {"no rows"});
}

}  // namespace libsvm_test
