// Tunes a lasso on rows that are never all in memory: streaming [MILLIONS_OF_ROWS]

#include <foldwise/foldwise.hpp>
#include <iostream>

#include "generated.hpp"
#include "tune_on_moments.hpp"

int main(int argc, char** argv) {
  const std::uint64_t millions = argc > 1 ? std::stoul(argv[1]) : 1;
  foldwise::FoldMoments moments(feature_count, five_folds);
  for (std::uint64_t chunk = 0; chunk < millions * 1'000'000 / chunk_rows; ++chunk) {
    const auto [X, y] = three_true_features(chunk_rows, feature_count, chunk);
    moments.add(X, y);
  }
  tune_and_report(moments);
}
