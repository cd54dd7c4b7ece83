// The streaming example, with its chunks shared among MPI ranks: mpirun -n 4 distributed

#include <foldwise/distributed/mpi.hpp>
#include <foldwise/foldwise.hpp>

#include "generated.hpp"
#include "tune_on_moments.hpp"

int main(int argc, char** argv) {
  // foldwise computes on several threads, of which only this one calls MPI.
  int provided = MPI_THREAD_SINGLE;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  if (provided < MPI_THREAD_FUNNELED) foldwise::set_max_threads(1);
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);

  const foldwise::FoldMoments moments =
      foldwise::merge_ranks(MPI_COMM_WORLD, feature_count, five_folds, [&](foldwise::FoldMoments& own) {
        for (Eigen::Index chunk = rank; chunk < 1'000'000 / chunk_rows; chunk += ranks) {
          const auto [X, y] = three_true_features(chunk_rows, feature_count, static_cast<std::uint64_t>(chunk));
          own.add(X, y, {.first_row = chunk * chunk_rows});
        }
      });
  if (rank == 0) tune_and_report(moments);
  MPI_Finalize();
}
