#include <foldwise/detail/csv/input.hpp>
#include <foldwise/detail/csv/numbers.hpp>
#include <foldwise/io/libsvm.hpp>

namespace foldwise {

namespace detail::csv {

/// Collects the rows of a libsvm file.
class LibsvmReader {
 public:
  static SparseProblem read(Input input, const LibsvmOptions& options) {
    if (options.columns < 0 || options.columns > LibsvmOptions::most_columns)
      reject(input.place(), "columns is ", options.columns, "; it must be from 0 to ", LibsvmOptions::most_columns);
    LibsvmReader reader(input.place(), options);
    input.start(0);
    while (const std::shared_ptr<const Block> block = input.next(Input::whole_lines)) {
      for (const Record& line : block->records()) {
        input.check_length(line.whole().size(), line.line);
        reader.add_row(line);
      }
    }
    if (reader.targets_.empty()) reject(input.place(), "the file has no rows");
    return reader.result();
  }

 private:
  LibsvmReader(std::string_view place, const LibsvmOptions& options) : place_(place), options_(options) {}

  void add_row(const Record& line) {
    std::string_view rest = trim(line.whole().substr(0, line.whole().find('#')));
    if (rest.empty()) return;
    const std::string_view target = take_word(rest);
    targets_.push_back(parse_number(target, '.'));
    if (!is_finite(targets_.back())) reject_word(line, target, "is not one number, as a target must be");
    if (rest.starts_with("qid:")) take_word(rest);
    for (Index previous = -1; !rest.empty();) {
      const std::string_view pair = take_word(rest);
      Index column = 0;
      const auto [colon, error] = std::from_chars(pair.data(), pair.data() + pair.size(), column);
      const std::string_view tail = pair.substr(to_size(colon - pair.data()));
      const double value = tail.starts_with(':') ? parse_number(tail.substr(1), '.') : not_a_number;
      if (error != std::errc{} || column < 0 || !is_finite(value))
        reject_word(line, pair, "is not a column and a finite number, such as 7:0.5");
      column -= options_.zero_based ? 0 : 1;
      check_column(line, pair, column, std::exchange(previous, column));
      if (value == 0) continue;
      columns_.push_back(static_cast<int>(column));
      values_.push_back(value);
    }
    if (std::max(values_.size(), targets_.size()) > to_size(std::numeric_limits<int>::max()))
      reject(place_, "line ", line.line, " passes the limit of ", std::numeric_limits<int>::max(), " rows or values");
    ends_.push_back(values_.size());
  }

  void check_column(const Record& line, std::string_view pair, Index column, Index previous) {
    if (column < 0) reject_word(line, pair, "has the column 0; set LibsvmOptions::zero_based");
    if (column <= previous) reject_word(line, pair, "is out of order; the columns of a line must ascend");
    const Index most = options_.columns > 0 ? options_.columns : LibsvmOptions::most_columns;
    if (column >= most) reject_word(line, pair, join({"is past the limit of ", most, " columns"}));
    width_ = std::max(width_, column + 1);
  }

  /// Sorts the values by column, by counting.
  [[nodiscard]] SparseProblem result() const {
    SparseProblem problem{{std::ssize(targets_), std::max(width_, options_.columns)}, VectorXd(std::ssize(targets_))};
    std::copy(targets_.begin(), targets_.end(), problem.y.data());
    problem.X.resizeNonZeros(std::ssize(values_));
    // A column's count becomes its end, and then its start as the column is filled from the back.
    int* const starts = problem.X.outerIndexPtr();
    for (const int column : columns_) ++starts[column];
    for (Index j = 0; j < problem.X.cols(); ++j) starts[j + 1] += starts[j];
    for (std::size_t row = targets_.size(); row-- > 0;) {
      for (std::size_t k = ends_[row]; k < ends_[row + 1]; ++k) {
        const int place = --starts[columns_[k]];
        problem.X.innerIndexPtr()[place] = static_cast<int>(row);
        problem.X.valuePtr()[place] = values_[k];
      }
    }
    return problem;
  }

  [[noreturn]] void reject_word(const Record& line, std::string_view word, std::string_view complaint) const {
    reject(place_, "line ", line.line, ": ", excerpt(word), " ", complaint);
  }

  std::string_view place_;
  LibsvmOptions options_;
  Index width_ = 0;
  std::vector<double> targets_;
  std::vector<std::size_t> ends_{0};  ///< Row i has the values from `ends_[i]` up to `ends_[i + 1]`.
  std::vector<int> columns_;
  std::vector<double> values_;
};

}  // namespace detail::csv

FOLDWISE_ENTRY SparseProblem read_libsvm(const std::string& path, const LibsvmOptions& options) {
  return detail::csv::LibsvmReader::read({"read_libsvm", path}, options);
}

FOLDWISE_ENTRY SparseProblem read_libsvm(std::istream& stream, const LibsvmOptions& options) {
  return detail::csv::LibsvmReader::read({"read_libsvm", stream}, options);
}

}  // namespace foldwise
