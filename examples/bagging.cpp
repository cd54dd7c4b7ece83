// Bagging a regression tree of your own, as a random forest does: the variance falls, and the bias does not rise.

#include <algorithm>
#include <cmath>
#include <foldwise/foldwise.hpp>
#include <iomanip>
#include <iostream>
#include <numbers>
#include <numeric>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "table.hpp"

namespace fw = foldwise;
using Eigen::Index;

namespace {

/// A fitted tree. Its root is the last node.
struct Tree {
  struct Node {
    double mean = 0;
    Index feature = -1;  ///< -1 in a leaf.
    double threshold = 0;
    std::size_t left = 0;
    std::size_t right = 0;
  };
  std::vector<Node> nodes;

  Eigen::VectorXd predict(const Eigen::MatrixXd& X) const {
    Eigen::VectorXd predictions(X.rows());
    for (Index i = 0; i < X.rows(); ++i) {
      const Node* node = &nodes.back();
      while (node->feature >= 0) node = &nodes[X(i, node->feature) <= node->threshold ? node->left : node->right];
      predictions[i] = node->mean;
    }
    return predictions;
  }
};

/// Splits the rows wherever that lowers the squared error most, for as long as each side keeps `least_leaf` of them.
struct RegressionTree {
  std::size_t least_leaf = 2;

  static constexpr bool thread_safe = true;  // so that Bagging may grow several trees at once

  Tree fit(const Eigen::MatrixXd& X, const Eigen::VectorXd& y) const {
    std::vector<Index> rows(static_cast<std::size_t>(X.rows()));
    std::iota(rows.begin(), rows.end(), 0);
    Tree tree;
    grow(tree, X, y, rows);
    return tree;
  }

  std::size_t grow(Tree& tree, const Eigen::MatrixXd& X, const Eigen::VectorXd& y, std::span<Index> rows) const {
    const auto sort_by = [&](Index j) { std::ranges::sort(rows, {}, [&](Index row) { return X(row, j); }); };
    Tree::Node node;
    for (const Index row : rows) node.mean += y[row] / static_cast<double>(rows.size());
    double best_gain = 0;
    std::size_t best_count = 0;
    for (Index j = 0; j < X.cols(); ++j) {
      sort_by(j);
      double left_sum = 0;
      for (std::size_t count = 1; count + least_leaf <= rows.size(); ++count) {
        left_sum += y[rows[count - 1]] - node.mean;
        const double below = X(rows[count - 1], j);
        const double above = X(rows[count], j);
        const double gain = left_sum * left_sum / static_cast<double>(count * (rows.size() - count));
        if (count < least_leaf || below == above || gain <= best_gain) continue;
        best_gain = gain;
        best_count = count;
        node.feature = j;
        node.threshold = (below + above) / 2;
      }
    }
    if (node.feature >= 0) {
      sort_by(node.feature);
      node.left = grow(tree, X, y, rows.first(best_count));
      node.right = grow(tree, X, y, rows.subspan(best_count));
    }
    tree.nodes.push_back(node);
    return tree.nodes.size() - 1;
  }
};

double truth(double x) { return std::sin(2 * std::numbers::pi * x); }

struct Data {
  Eigen::MatrixXd X;
  Eigen::VectorXd y;
};

/// A sine on [0, 1), with uniform noise of variance 1 / 3.
Data simulate(Index rows, unsigned seed) {
  std::mt19937 engine(seed);
  const auto uniform = [&] { return static_cast<double>(engine()) * 0x1p-32; };
  Data data{Eigen::MatrixXd(rows, 1), Eigen::VectorXd(rows)};
  for (Index i = 0; i < rows; ++i) {
    data.X(i, 0) = uniform();
    data.y[i] = truth(data.X(i, 0)) + 2 * uniform() - 1;
  }
  return data;
}

/// Fits on many training sets, and prints how the predictions lie about the truth.
void print_bias_and_variance(const std::string& name, const auto& estimator) {
  constexpr unsigned training_sets = 40;
  const Eigen::MatrixXd points = Eigen::VectorXd::LinSpaced(50, 0.01, 0.99);
  Eigen::MatrixXd errors(points.rows(), training_sets);
  for (unsigned seed = 0; seed < training_sets; ++seed) {
    const auto [X, y] = simulate(80, seed);
    errors.col(seed) = estimator.fit(X, y).predict(points) - points.unaryExpr(&truth);
  }
  const Eigen::VectorXd bias = errors.rowwise().mean();
  print_row(name, bias.array().square().mean(), (errors.colwise() - bias).array().square().mean());
}

}  // namespace

int main() {
  std::cout << std::fixed << std::setprecision(4) << "A noisy sine, fitted on each of 40 training sets of 80 rows\n";
  print_row("model", "squared bias", "variance");
  print_bias_and_variance("one tree", RegressionTree{});
  for (const Index bags : {5, 50})
    print_bias_and_variance(std::to_string(bags) + " bags", fw::Bagging{.estimator = RegressionTree{}, .bags = bags});

  const auto [X, y] = simulate(300, 100);
  const auto [new_X, new_y] = simulate(2000, 101);
  const auto forest = fw::Bagging{RegressionTree{}}.fit(X, y);
  std::cout << "\nSquared error of " << forest.members().size() << " bags of " << X.rows() << " rows\n";
  print_row("training", fw::mean_squared_error(y, forest.predict(X)));
  print_row("out of bag", forest.out_of_bag_error());
  print_row("new rows", fw::mean_squared_error(new_y, forest.predict(new_X)));
}
