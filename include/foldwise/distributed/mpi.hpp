#pragma once

#include <foldwise/detail/base/enter_library.hpp>
#ifdef FOLDWISE_CAN_COMPILE

#include <mpi.h>
#include <exception>
#include <foldwise/detail/base/parallel_for.hpp>
#include <foldwise/detail/streaming/packed_moments.hpp>
#include <foldwise/distributed/moment_search.hpp>

namespace foldwise {

namespace detail {

/// One `MPI_Allreduce` of packed moments. An operation gets no context but its datatype, so the packer goes with that.
class MomentReduction {
 public:
  explicit MomentReduction(MomentPacker packer) : packer_(packer) {
    check(MPI_Type_contiguous(static_cast<int>(packer.size()), MPI_DOUBLE, &type_));
    check(MPI_Type_commit(&type_));
    check(MPI_Type_set_attr(type_, key(), &packer_));
    // Not commutative, so that MPI merges in the order of the ranks.
    check(MPI_Op_create(&merge, 0, &operation_));
  }
  MomentReduction(const MomentReduction&) = delete;
  MomentReduction& operator=(const MomentReduction&) = delete;
  ~MomentReduction() {
    MPI_Op_free(&operation_);
    MPI_Type_free(&type_);
  }

  void run(MPI_Comm communicator, double* packed) const {
    check(MPI_Allreduce(MPI_IN_PLACE, packed, 1, type_, operation_, communicator));
  }

  static void check(int code) {
    if (code != MPI_SUCCESS) throw std::runtime_error(join({"merge_ranks: MPI failed with the error code ", code}));
  }

 private:
  static int key() {
    static const int value = [] {
      int made = MPI_KEYVAL_INVALID;
      check(MPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, MPI_TYPE_NULL_DELETE_FN, &made, nullptr));
      return made;
    }();
    return value;
  }

  static void merge(void* earlier, void* later, int* /*count*/, MPI_Datatype* type) {
    void* packer = nullptr;
    int found = 0;
    MPI_Type_get_attr(*type, key(), static_cast<void*>(&packer), &found);
    static_cast<const MomentPacker*>(packer)->merge(static_cast<const double*>(earlier), static_cast<double*>(later));
  }

  MomentPacker packer_;
  MPI_Datatype type_ = MPI_DATATYPE_NULL;
  MPI_Op operation_ = MPI_OP_NULL;
};

/// Throws on every rank unless all have the same counts, and each has room for its message. Messages of different
/// sizes would corrupt the reduction, and a rank that threw alone would leave the others waiting in it.
inline void check_ranks_agree(MPI_Comm communicator, int rank, Index features, Index folds, bool has_room) {
  // The greatest complement is the complement of the least, and cannot overflow as a negation could.
  std::array<std::int64_t, 5> greatest{features, ~features, folds, ~folds, has_room ? -1 : rank};
  MomentReduction::check(MPI_Allreduce(MPI_IN_PLACE, greatest.data(), static_cast<int>(greatest.size()), MPI_INT64_T,
                                       MPI_MAX, communicator));
  const auto check_same = [](const char* name, std::int64_t least, std::int64_t most) {
    if (least != most)
      reject("merge_ranks", "the ranks differ in their ", name, ", from ", least, " to ", most,
             "; all must give the same");
  };
  check_same("features", ~greatest[1], greatest[0]);
  check_same("folds", ~greatest[3], greatest[2]);
  if (greatest[4] >= 0) reject("merge_ranks", "rank ", greatest[4], " has no memory for the moments");
}

/// A message of zeros, whose size is the same on every rank. Either all ranks throw or none does.
inline VectorXd agreed_message(MPI_Comm communicator, int rank, Index features, StreamedKFold dealer) {
  VectorXd packed;
  std::exception_ptr invalid;
  bool has_room = true;
  try {
    const FoldMoments checked(features, dealer);
    packed = VectorXd(MomentPacker(features, dealer).size());
  } catch (const InvalidArgument&) {
    invalid = std::current_exception();
  } catch (const std::bad_alloc&) {
    has_room = false;
  }
  check_ranks_agree(communicator, rank, features, dealer.folds, has_room);
  if (invalid) std::rethrow_exception(invalid);  // The counts are the same everywhere, and so is this.
  std::fill_n(packed.data(), packed.size(), 0.0);
  return packed;
}

/// The threads that the caller may use. Below `MPI_THREAD_FUNNELED`, MPI allows a process only one.
inline Index threads_under_mpi() {
  int level = MPI_THREAD_SINGLE;
  MomentReduction::check(MPI_Query_thread(&level));
  return level < MPI_THREAD_FUNNELED ? 1 : ThreadBudget::current();
}

}  // namespace detail

/// Each rank adds its rows, if it has any, to the `FoldMoments&` that `add_rows` is called with, and gets back the
/// moments of all ranks' rows. Every rank throws `InvalidArgument` with the reason if the ranks differ in `features` or
/// `dealer`, if those are invalid, or if `add_rows` throws on any rank. Unless MPI provides `MPI_THREAD_FUNNELED` or
/// more, no thread is started here, nor by foldwise within `add_rows`.
[[nodiscard]] inline FoldMoments merge_ranks(MPI_Comm communicator, Index features, StreamedKFold dealer,
                                             detail::Callback<void(FoldMoments&)> add_rows) {
  using namespace detail;
  const ThreadBudget budget(threads_under_mpi());
  int rank = 0;
  MomentReduction::check(MPI_Comm_rank(communicator, &rank));
  VectorXd packed = agreed_message(communicator, rank, features, dealer);
  FoldMoments own(features, dealer);
  const MomentPacker packer(features, dealer);
  try {
    add_rows(own);
    packer.pack(own, packed.data());
  } catch (const std::exception& error) {
    MomentPacker::pack_failure(join({"rank ", rank, ": ", error.what()}), packed.data());
  } catch (...) {
    MomentPacker::pack_failure(join({"rank ", rank, ": an exception of unknown type"}), packed.data());
  }
  MomentReduction(packer).run(communicator, packed.data());
  return packer.unpack(packed.data());
}

}  // namespace foldwise

#endif
#include <foldwise/detail/base/leave_library.hpp>
