#pragma once

#include <foldwise/core/errors.hpp>
#include <foldwise/detail/base/view.hpp>
#include <foldwise/detail/json/parse.hpp>

namespace foldwise::detail::json {

/// What the nodes of one document share.
struct Context {
  std::string origin;  ///< The function and the file, with which messages start.
  Index polynomial_columns = 0;
};

/// A value of a document, and its place. Every way to read it checks its type and range.
class Node {
 public:
  /// The node borrows `value` and `context`.
  Node(const Json& value, Context& context, std::string place = {})
      : value_(&value), context_(&context), place_(std::move(place)) {}

  [[nodiscard]] const Json& value() const { return *value_; }
  [[nodiscard]] Context& context() const { return *context_; }

  template <class... Pieces>
  [[noreturn]] void fail(const Pieces&... pieces) const {
    reject_at(context_->origin, place_, pieces...);
  }

  [[noreturn]] void fail_to_be(std::string_view wanted) const {
    const std::string found = value_->is_string()       ? excerpt(text_ref())
                              : value_->is_structured() ? join({"an ", value_->type_name()})
                                                        : value_->dump();
    fail(" is ", found, "; it must be ", wanted);
  }

  /// Returns `call()`. If that throws `InvalidArgument`, the message gains this node's place.
  template <class Call>
  [[nodiscard]] auto checked(const Call& call) const {
    try {
      return call();
    } catch (const InvalidArgument& error) {
      fail(": ", error.what());
    }
  }

  template <class T, class... Arguments>
  [[nodiscard]] T make(Arguments... arguments) const {
    return checked([&] { return T(std::move(arguments)...); });
  }

  [[nodiscard]] Node member(const char* key) const {
    if (!value_->is_object()) fail_to_be("an object");
    const auto found = value_->find(key);
    if (found == value_->end()) fail(" has no \"", key, "\"");
    return {*found, *context_, place_of_member(place_, key)};
  }

  /// The length of the value, which must be an array.
  [[nodiscard]] Index size() const {
    if (!value_->is_array()) fail_to_be("an array");
    return static_cast<Index>(value_->size());
  }

  /// `each` ends the sentence "it needs 3, one for each".
  void check_size(Index wanted, std::string_view each) const {
    if (size() != wanted) fail(" has length ", size(), "; it needs ", wanted, ", one for each ", each);
  }

  /// `i` is below `size()`.
  [[nodiscard]] Node element(Index i) const {
    return {at(*value_, i), *context_, place_of_element(place_, to_size(i))};
  }

  /// Collects `read(element)` for each element of an array.
  template <class Read>
  [[nodiscard]] auto list(const Read& read) const {
    std::vector<std::invoke_result_t<Read, Node>> result;
    // NOLINTNEXTLINE(performance-inefficient-vector-operation): a damaged file must not make it reserve memory
    for (Index i = 0; i < size(); ++i) result.push_back(read(element(i)));
    return result;
  }

  [[nodiscard]] std::string text() const {
    if (!value_->is_string()) fail_to_be("a string");
    return text_ref();
  }

  [[nodiscard]] bool boolean() const {
    if (!value_->is_boolean()) fail_to_be("true or false");
    return value_->get<bool>();
  }

  [[nodiscard]] double number() const {
    if (!value_->is_number()) fail_to_be("a number");
    return value_->get<double>();
  }

  [[nodiscard]] Index integer(Index least = 0, Index most = most_count) const {
    if (!is_integer(*value_, least, most)) fail_to_be(join({"a whole number from ", least, " to ", most}));
    return static_cast<Index>(number());
  }

  [[nodiscard]] Indices integers(Index least = 0, Index most = most_count) const {
    Indices result(to_size(size()));
    for (Index i = 0; i < std::ssize(result); ++i) {
      const Json& entry = at(*value_, i);
      at(result, i) = is_integer(entry, least, most) ? entry.get<Index>() : element(i).integer(least, most);
    }
    return result;
  }

  [[nodiscard]] Eigen::VectorXi labels() const {
    const Indices values = integers(std::numeric_limits<int>::min(), std::numeric_limits<int>::max());
    Eigen::VectorXi result(size());
    for (Index i = 0; i < result.size(); ++i) result[i] = static_cast<int>(at(values, i));
    return result;
  }

  [[nodiscard]] VectorXd vector() const {
    VectorXd result(size());
    for (Index i = 0; i < result.size(); ++i) {
      const Json& entry = at(*value_, i);
      result[i] = entry.is_number() ? entry.get<double>() : element(i).number();
    }
    return result;
  }

  /// Reads an array of rows.
  [[nodiscard]] MatrixXd matrix() const {
    const Index columns = size() > 0 ? element(0).size() : 0;
    // The shape is checked before allocating, since one long row and many empty ones take little text.
    for (Index i = 0; i < size(); ++i) element(i).check_size(columns, "value of the first row");
    MatrixXd result = allocate(size(), columns);
    for (Index i = 0; i < size(); ++i) copy(view(element(i).vector()), view(result).row_range(i, 1).transposed());
    return result;
  }

 private:
  /// Every whole number up to this is a double.
  static constexpr auto most_count = static_cast<Index>(std::min<long long>((1LL << 53) - 1, PTRDIFF_MAX));

  static bool is_integer(const Json& value, Index least, Index most) {
    const double number = value.is_number() ? value.get<double>() : not_a_number;
    return number >= to_double(least) && number <= to_double(most) && number == std::floor(number);
  }

  [[nodiscard]] const std::string& text_ref() const { return value_->get_ref<const std::string&>(); }

  const Json* value_;
  Context* context_;
  std::string place_;
};

// The inverses of `Node::vector`, `labels` and `matrix`.

inline Json array_of(const VectorXd& values) { return Json::array_t(values.data(), values.data() + values.size()); }
inline Json array_of(const Eigen::VectorXi& labels) {
  return Json::array_t(labels.data(), labels.data() + labels.size());
}

inline Json rows_of(ConstView matrix) {
  Json rows = Json::array();
  for (Index i = 0; i < matrix.rows; ++i) {
    Json& row = rows.emplace_back(Json::array());
    for (Index j = 0; j < matrix.cols; ++j) row.push_back(matrix(i, j));
  }
  return rows;
}

}  // namespace foldwise::detail::json
