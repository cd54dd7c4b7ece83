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

/// The last rank gives these counts, and the others 2 features and `dealer`'s folds.
bool refuses_counts(const std::string& reason, bool is_last, fw::Index features, fw::Index folds) {
  bool has_read = false;
  const bool refused = fails_with(reason, [&] {
    return fw::merge_ranks(MPI_COMM_WORLD, is_last ? features : 2, {.folds = is_last ? folds : dealer.folds},
                           [&](fw::FoldMoments& /*moments*/) { has_read = true; });
  });
  return refused && !has_read;
}

/// What `MPI_Query_thread` reports at most. A process can be initialised only once, so the test lowers the answer.
int most_thread_support = MPI_THREAD_MULTIPLE;

/// The threads, of a budget of 3, that a large job would use while the rows are added.
fw::Index threads_at(int support) {
  const fw::detail::ThreadBudget budget(3);
  most_thread_support = support;
  fw::Index threads = 0;
  static_cast<void>(fw::merge_ranks(
      MPI_COMM_WORLD, 2, dealer, [&](fw::FoldMoments& /*moments*/) { threads = fw::detail::threads_for(100, 1e9); }));
  return threads;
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

  const bool is_last = rank == ranks - 1;
  if (ranks > 1) {
    check("different features", refuses_counts("differ in their features, from 2 to 300", is_last, 300, 4));
    check("different folds", refuses_counts("differ in their folds, from 4 to 7", is_last, 2, 7));
    check("invalid features on one rank", refuses_counts("features, from -1 to 2", is_last, -1, 4));
    check("invalid folds on one rank", refuses_counts("folds, from 1 to 4", is_last, 2, 1));
    for (const fw::Index extreme : {std::numeric_limits<fw::Index>::min(), fw::Index{1} << 40})
      check("extreme features on one rank", refuses_counts("differ in their features", is_last, extreme, 4));
  }
  check("invalid folds on every rank", refuses_counts("folds is 1", true, 2, 1));

  int provided = MPI_THREAD_SINGLE;
  MPI_Query_thread(&provided);
  check("one thread without support", threads_at(MPI_THREAD_SINGLE) == 1);
  check("threads with support", threads_at(MPI_THREAD_FUNNELED) == (provided < MPI_THREAD_FUNNELED ? 1 : 3));
  return held;
}

}  // namespace mpi_ranks

// MPI's profiling interface lets a program replace any of its functions.
int MPI_Query_thread(int* provided) {
  const int code = PMPI_Query_thread(provided);
  *provided = std::min(*provided, mpi_ranks::most_thread_support);
  return code;
}

int main(int argc, char** argv) {
  int provided = MPI_THREAD_SINGLE;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const bool held = mpi_ranks::all_hold(rank, ranks);
  MPI_Finalize();
  return held ? 0 : 1;
}
