// Run by mpirun on any number of ranks. Every rank checks its own results; the exit status says whether all held.

#include <foldwise/distributed/mpi.hpp>
#include <foldwise/linear/ridge.hpp>
#include <iostream>

#include "support/compare.hpp"
#include "support/problems.hpp"

namespace mpi_ranks {

namespace fw = foldwise;
using namespace support;

const fw::StreamedKFold dealer{.folds = 4, .seed = 9};

/// The rows are shared among the ranks from `first_busy` on.
fw::FoldMoments merged(const Problem& problem, int rank, int ranks, int first_busy) {
  return fw::merge_ranks(MPI_COMM_WORLD, problem.X.cols(), dealer, [&](fw::FoldMoments& moments) {
    if (rank < first_busy) return;
    const auto start = [&](int other) { return problem.y.size() * (other - first_busy) / (ranks - first_busy); };
    const Problem own = problem.subset(row_range(start(rank), start(rank + 1)));
    moments.add(own.X, own.y, {.weights = own.weights, .first_row = start(rank)});
  });
}

bool equals_search_in_memory(const Problem& problem, const fw::FoldMoments& moments) {
  const std::vector<fw::Ridge> candidates{{.alpha = 0}, {.alpha = 3}, {.alpha = 300}};
  const auto expected = fw::grid_search(candidates, problem.X, problem.y, dealer, {.weights = problem.weights});
  const auto actual = fw::grid_search(candidates, moments);
  return entrywise_error(actual.scores(), expected.scores()) < 1e-10 &&
         relative_error(actual.mean_scores(), expected.mean_scores()) < 1e-10 &&
         relative_error(actual.best_model().coefficients(), expected.best_model().coefficients()) < 1e-10;
}

template <class Call>
bool fails_with(const std::string& reason, const Call& call) {
  try {
    static_cast<void>(call());
  } catch (const fw::InvalidArgument& error) {
    return std::string(error.what()).find(reason) != std::string::npos;
  }
  return false;
}

bool all_hold(int rank, int ranks) {
  bool held = true;
  const auto check = [&](const char* what, bool holds) {
    if (!holds) std::cerr << "Rank " << rank << " of " << ranks << " failed: " << what << '\n';
    held = held && holds;
  };
  Problem problem = make_problem({.rows = 301, .weighted = true});
  problem.X.col(1).array() += 1e9;
  check("shared rows", equals_search_in_memory(problem, merged(problem, rank, ranks, 0)));
  check("an empty rank", equals_search_in_memory(problem, merged(problem, rank, ranks, ranks > 1 ? 1 : 0)));

  fw::FoldMoments continued = merged(problem.subset(row_range(0, 201)), rank, ranks, 0);
  continued.add(problem.X.bottomRows(100), problem.y.tail(100), {.weights = problem.weights.tail(100)});
  check("rows added afterwards", equals_search_in_memory(problem, continued));

  problem.X(300, 2) = not_a_number;
  const std::string culprit = "rank " + std::to_string(ranks - 1) + ": FoldMoments::add: X(";
  check("bad input on the last rank", fails_with(culprit, [&] { return merged(problem, rank, ranks, 0); }));
  const fw::StreamedKFold own_seed{.seed = static_cast<std::uint64_t>(rank)};
  check("different seeds", ranks == 1 || fails_with("differ", [&] {
                             return fw::merge_ranks(MPI_COMM_WORLD, 2, own_seed, [](fw::FoldMoments& /*moments*/) {});
                           }));
  return held;
}

}  // namespace mpi_ranks

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const bool held = mpi_ranks::all_hold(rank, ranks);
  MPI_Finalize();
  return held ? 0 : 1;
}
