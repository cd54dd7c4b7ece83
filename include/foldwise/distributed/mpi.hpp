#pragma once

#include <mpi.h>
#include <foldwise/distributed/moment_search.hpp>
#include <foldwise/distributed/packed_moments.hpp>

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

}  // namespace detail

/// Each rank adds its rows, if it has any, to the `FoldMoments&` that `add_rows` is called with, and gets back the
/// moments of all ranks' rows, after one collective. If `add_rows` throws on any rank, every rank throws
/// `InvalidArgument` with the reason. As with the count of any collective, all must give the same `features` and
/// `dealer`.
[[nodiscard]] inline FoldMoments merge_ranks(MPI_Comm communicator, Index features, StreamedKFold dealer,
                                             detail::Callback<void(FoldMoments&)> add_rows) {
  using namespace detail;
  FoldMoments own(features, dealer);
  const MomentPacker packer(features, dealer);
  int rank = 0;
  MomentReduction::check(MPI_Comm_rank(communicator, &rank));
  VectorXd packed = filled(packer.size(), 0);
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
