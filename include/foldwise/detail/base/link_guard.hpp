#pragma once

#include <Eigen/Core>

// Eigen's matrices pass between a program and foldwise's compiled part, and either side may free what the other
// allocated. Eigen chooses its allocator by its version, by -march and by the sanitizers, so both sides have to agree
// on those. Every file that uses the compiled part refers to a symbol that spells out its own settings, and the
// compiled part defines only the one with its settings. A mismatch therefore fails to link.
namespace foldwise::detail {

template <int World, int Major, int Minor>
struct EigenVersion;
template <int Greatest, int OfHeap, bool UsesPlainMalloc>
struct EigenAlignment;
template <bool IsOn>
struct DebugContainers;

template <class... Settings>
bool compiled_part_has_the_same_eigen_and_march();

#if defined(_GLIBCXX_DEBUG)
#define FOLDWISE_DEBUG_CONTAINERS true
#else
#define FOLDWISE_DEBUG_CONTAINERS false
#endif

#define FOLDWISE_LINK_GUARD                                                                                \
  compiled_part_has_the_same_eigen_and_march<                                                              \
      EigenVersion<EIGEN_WORLD_VERSION, EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION>,                         \
      EigenAlignment<EIGEN_MAX_ALIGN_BYTES, EIGEN_DEFAULT_ALIGN_BYTES, EIGEN_MALLOC_ALREADY_ALIGNED != 0>, \
      Eigen::Index, DebugContainers<FOLDWISE_DEBUG_CONTAINERS>>

#if defined(FOLDWISE_DEFINING_LINK_GUARD)
template <>
bool FOLDWISE_LINK_GUARD() {  // NOLINT(misc-definitions-in-headers): only one file defines it
  return true;
}
#elif defined(FOLDWISE_COMPILED)
// A linker keeps an initialiser even when it drops unused sections.
[[maybe_unused]] static const bool is_link_guarded = FOLDWISE_LINK_GUARD();
#endif

#undef FOLDWISE_LINK_GUARD
#undef FOLDWISE_DEBUG_CONTAINERS

}  // namespace foldwise::detail
