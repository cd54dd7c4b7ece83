#pragma once

#include <foldwise/detail/base/arrays.hpp>

namespace foldwise::detail {

/// The SplitMix64 generator. The standard distributions differ between libraries; this gives one seed the same
/// numbers everywhere.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// A seed for the `index`th of several independent streams. The first is `seed` itself.
  static std::uint64_t stream(std::uint64_t seed, Index index) {
    return index == 0 ? seed : Random(Random(seed).next() + static_cast<std::uint64_t>(index)).next();
  }

  std::uint64_t next() {
    state_ += 0x9e3779b97f4a7c15U;
    std::uint64_t bits = state_;
    bits = (bits ^ (bits >> 30U)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27U)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31U);
  }

  /// Uniform on 0, ..., bound - 1, with a bias of at most bound / 2^64.
  Index below(Index bound) { return static_cast<Index>(next() % static_cast<std::uint64_t>(bound)); }

  /// Uniform on [0, 1).
  double uniform() { return static_cast<double>(next() >> 11U) * 0x1p-53; }

  /// Uniform on [-1, 1).
  double symmetric() { return 2 * uniform() - 1; }

  void shuffle(Indices& values);

  /// `count` distinct values from 0, ..., bound - 1, in ascending order. Time and memory follow `count`.
  Indices distinct(Index count, Index bound);

 private:
  std::uint64_t state_;
};

}  // namespace foldwise::detail

#ifndef FOLDWISE_COMPILED
#include <foldwise/detail/base/random.ipp>
#endif
