# Defines foldwise::compiled, for a source tree and for an installed package alike. It is built in the project that
# links it, and only then, so it gets that project's compiler, global flags and Eigen.

if(TARGET foldwise_compiled OR NOT CMAKE_CXX_COMPILER_LOADED)
  return()
endif()

set(FOLDWISE_COMPILED_OPTIONS -O3 -DNDEBUG CACHE STRING "How GCC and Clang optimise foldwise::compiled in any build")
mark_as_advanced(FOLDWISE_COMPILED_OPTIONS)

add_library(foldwise_compiled STATIC EXCLUDE_FROM_ALL
  "${CMAKE_CURRENT_LIST_DIR}/solvers.cpp" "${CMAKE_CURRENT_LIST_DIR}/search.cpp"
  "${CMAKE_CURRENT_LIST_DIR}/foundations.cpp" "${CMAKE_CURRENT_LIST_DIR}/io.cpp"
  "${CMAKE_CURRENT_LIST_DIR}/features.cpp")
add_library(foldwise::compiled ALIAS foldwise_compiled)
target_link_libraries(foldwise_compiled PUBLIC foldwise::foldwise)
target_compile_definitions(foldwise_compiled PUBLIC FOLDWISE_COMPILED)
set_target_properties(foldwise_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang" AND NOT MSVC)
  target_compile_options(foldwise_compiled PRIVATE ${FOLDWISE_COMPILED_OPTIONS} -fno-fast-math)
endif()
