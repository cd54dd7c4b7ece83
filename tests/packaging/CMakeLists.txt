# Tests of what a user's compiler and build see. They need GCC or Clang, Git and Bash.

function(add_packaging_test name)
  add_test(NAME ${name} COMMAND ${ARGN} COMMAND_EXPAND_LISTS)
  set_tests_properties(${name} PROPERTIES LABELS packaging)
endfunction()

set(library_includes "$<TARGET_PROPERTY:foldwise,INTERFACE_INCLUDE_DIRECTORIES>")
set(eigen_includes "$<FILTER:${library_includes},EXCLUDE,^${PROJECT_SOURCE_DIR}/include$>")
separate_arguments(flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS}")
set(compile "${CMAKE_CXX_COMPILER}" ${flags} -std=c++20 "-I${PROJECT_SOURCE_DIR}/include"
  "-isystem$<JOIN:${eigen_includes},$<SEMICOLON>-isystem>")
set(check_syntax ${compile} -fsyntax-only)

add_packaging_test(mixed_flags bash "${CMAKE_CURRENT_SOURCE_DIR}/mixed_flags/check.sh"
  "${CMAKE_CURRENT_BINARY_DIR}/mixed_flags" ${compile})

foreach(route fetched subdirectory installed installed_with_eigen)
  add_packaging_test(consumer/${route} ${CMAKE_COMMAND} -E env "CXX=${CMAKE_CXX_COMPILER}"
    bash "${CMAKE_CURRENT_SOURCE_DIR}/build_consumer.sh" ${route} "${CMAKE_CURRENT_BINARY_DIR}/${route}"
    "${eigen_includes}")
endforeach()

# The public headers are the umbrella, those that it includes, and the two that need another library.
set(umbrella "${PROJECT_SOURCE_DIR}/include/foldwise/foldwise.hpp")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${umbrella}")
file(STRINGS "${umbrella}" headers REGEX "^#include <foldwise/")
list(TRANSFORM headers REPLACE "#include <foldwise/(.*)>" "\\1")
list(APPEND headers foldwise.hpp io/json.hpp distributed/mpi.hpp)
file(GLOB rejected_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/rejected/*.cpp")
if(NOT (CMAKE_SYSTEM_PROCESSOR MATCHES "x86|AMD64" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU"))
  list(FILTER rejected_files EXCLUDE REGEX "/x87")
endif()

# What needs an optional library gets its include path, or is left out.
set(optional_includes "")
if(nlohmann_json_FOUND)
  get_target_property(optional_includes nlohmann_json::nlohmann_json INTERFACE_INCLUDE_DIRECTORIES)
else()
  list(FILTER headers EXCLUDE REGEX "^io/json")
  list(FILTER rejected_files EXCLUDE REGEX "/save_[^/]*$")
endif()
if(MPI_CXX_FOUND)
  list(APPEND optional_includes ${MPI_CXX_INCLUDE_DIRS})
  list(TRANSFORM MPI_CXX_COMPILE_DEFINITIONS PREPEND -D OUTPUT_VARIABLE mpi_definitions)
else()
  list(REMOVE_ITEM headers distributed/mpi.hpp)
endif()
# Named again, /usr/include would come before the C++ library, whose #include_next would then miss it.
list(REMOVE_ITEM optional_includes ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
list(TRANSFORM optional_includes PREPEND -isystem)
list(APPEND check_syntax ${optional_includes} ${mpi_definitions})

# Each public header compiles alone.
foreach(header IN LISTS headers)
  add_packaging_test(header/${header} ${check_syntax} ${foldwise_warnings} -include foldwise/${header} -xc++ /dev/null)
endforeach()

# Misuse does not compile, and the compiler says why in few words.
foreach(file IN LISTS rejected_files)
  cmake_path(GET file STEM name)
  add_packaging_test(rejected/${name} bash "${PROJECT_SOURCE_DIR}/tests/rejected/check.sh" "${file}" ${check_syntax})
endforeach()
