# Tests of what a user's compiler and build see. They need GCC or Clang, Git, Bash and pkg-config.

function(add_packaging_test name)
  add_test(NAME ${name} COMMAND ${ARGN} COMMAND_EXPAND_LISTS)
  set_tests_properties(${name} PROPERTIES LABELS packaging)
endfunction()

set(library_includes "$<TARGET_PROPERTY:foldwise,INTERFACE_INCLUDE_DIRECTORIES>")
set(eigen_includes "$<FILTER:${library_includes},EXCLUDE,^${PROJECT_SOURCE_DIR}/include$>")
separate_arguments(flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS}")
set(compile "${CMAKE_CXX_COMPILER}" ${flags} -std=c++20 "-I${PROJECT_SOURCE_DIR}/include"
  "-isystem$<JOIN:${eigen_includes},$<SEMICOLON>-isystem>")

add_packaging_test(mixed_flags bash "${CMAKE_CURRENT_SOURCE_DIR}/mixed_flags/check.sh"
  "${CMAKE_CURRENT_BINARY_DIR}/mixed_flags" ${compile})

add_packaging_test(compiled_flags bash "${CMAKE_CURRENT_SOURCE_DIR}/compiled_flags/check.sh"
  "${CMAKE_CURRENT_BINARY_DIR}/compiled_flags" $<TARGET_FILE:foldwise_compiled> ${compile})

add_packaging_test(after_macros ${compile} -fsyntax-only "${CMAKE_CURRENT_SOURCE_DIR}/after_macros.cpp")

foreach(route fetched subdirectory installed installed_with_eigen)
  add_packaging_test(consumer/${route} ${CMAKE_COMMAND} -E env "CXX=${CMAKE_CXX_COMPILER}"
    bash "${CMAKE_CURRENT_SOURCE_DIR}/build_consumer.sh" ${route} "${CMAKE_CURRENT_BINARY_DIR}/${route}"
    "${eigen_includes}")
endforeach()

file(GLOB rejected_files CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/rejected/*.cpp")
if(NOT (CMAKE_SYSTEM_PROCESSOR MATCHES "x86|AMD64" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU"))
  list(FILTER rejected_files EXCLUDE REGEX "/x87")
endif()

if(nlohmann_json_FOUND)
  # Named again, /usr/include would come before the C++ library, whose #include_next would then miss it.
  get_target_property(json_includes nlohmann_json::nlohmann_json INTERFACE_INCLUDE_DIRECTORIES)
  list(REMOVE_ITEM json_includes ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
  list(TRANSFORM json_includes PREPEND -isystem)
  list(APPEND compile ${json_includes})
else()
  list(FILTER rejected_files EXCLUDE REGEX "/save_[^/]*$")
endif()

# Parsing the library is nearly all the work of these tests, so those without flags of their own share it.
set(precompiled "${CMAKE_CURRENT_BINARY_DIR}/library.hpp")
file(WRITE "${precompiled}" "#include <foldwise/foldwise.hpp>\n")
if(nlohmann_json_FOUND)
  file(APPEND "${precompiled}" "#include <foldwise/io/json.hpp>\n")
endif()
add_packaging_test(rejected/precompile ${compile} -DFOLDWISE_COMPILED -xc++-header "${precompiled}" -o "${precompiled}.gch")
set_tests_properties(rejected/precompile PROPERTIES FIXTURES_SETUP precompiled)

# Misuse does not compile, and the compiler says why in few words.
foreach(file IN LISTS rejected_files)
  cmake_path(GET file STEM name)
  set(command ${compile} -fsyntax-only -DFOLDWISE_COMPILED)
  file(STRINGS "${file}" own_flags REGEX "^// Flags:")
  if(NOT own_flags)
    list(APPEND command -include "${precompiled}")
  endif()
  add_packaging_test(rejected/${name} bash "${PROJECT_SOURCE_DIR}/tests/rejected/check.sh" "${file}" ${command})
  set_tests_properties(rejected/${name} PROPERTIES FIXTURES_REQUIRED precompiled)
endforeach()
