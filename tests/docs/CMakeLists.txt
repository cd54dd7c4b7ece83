# Compiles and runs every ```cpp block of README.md and docs/*.md, straight from the Markdown.
#
# - A block with `int main` is a whole program. If the next block is ```text, that is its output.
# - A block that starts with `struct` or `template`, comments aside, goes to the namespace of its page.
# - The other blocks of a page are joined, in order, into one function; fragments.cpp.in has the names they can use.
# - A page that includes json.hpp or mpi.hpp is left out if that library was not found.

set(includes_json "\n#include <foldwise/io/json.hpp>")
set(includes_mpi "\n#include <foldwise/distributed/mpi.hpp>")

# Moves what precedes the first `separator` from the variable `from` to the variable `to`, and drops the separator.
function(cut from separator to)
  string(FIND "${${from}}" "${separator}" position)
  if(position EQUAL -1)
    message(FATAL_ERROR "${page}: a code block is not closed")
  endif()
  string(SUBSTRING "${${from}}" 0 ${position} head)
  string(LENGTH "${head}${separator}" length)
  string(SUBSTRING "${${from}}" ${length} -1 tail)
  set(${to} "${head}" PARENT_SCOPE)
  set(${from} "${tail}" PARENT_SCOPE)
endfunction()

function(count_lines text result)
  string(REGEX REPLACE "[^\n]+" "" newlines "${text}")
  string(LENGTH "${newlines}" count)
  set(${result} ${count} PARENT_SCOPE)
endfunction()

# Leaves an unchanged file untouched, so that editing prose recompiles nothing.
function(write_if_changed name content)
  file(CONFIGURE OUTPUT ${name} CONTENT "@content@" @ONLY)
endfunction()

function(add_docs_executable name)
  add_executable(${name} "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp")
  foldwise_strict_target(${name})
  target_compile_options(${name} PRIVATE ${unoptimised})
  file(READ "${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp" source)
  if(source MATCHES "${includes_json}")
    target_link_libraries(${name} PRIVATE nlohmann_json::nlohmann_json)
  endif()
  if(source MATCHES "${includes_mpi}")
    target_link_libraries(${name} PRIVATE MPI::MPI_CXX)
  endif()
endfunction()

# Adds a whole program. `following` is the rest of its page.
function(add_program name code following)
  write_if_changed(${name}.cpp "${code}")
  add_docs_executable(${name})
  string(REGEX MATCH "```[^\n]*" next_fence "${following}")
  if(next_fence STREQUAL "```text")
    cut(following "```text\n" prose)
    cut(following "```" output)
    write_if_changed(${name}.txt "${output}")
    add_output_test(docs/${name} ${name} EXACT "${CMAKE_CURRENT_BINARY_DIR}/${name}.txt")
  else()
    add_test(NAME docs/${name} COMMAND ${name})
  endif()
endfunction()

# Adds the programs of a page, and appends its fragments to the caller's `includes`, `namespaces` and `calls`.
function(add_page page)
  cmake_path(GET page STEM stem)
  string(MAKE_C_IDENTIFIER "${stem}_page" name)
  file(READ "${page}" unread)
  if((unread MATCHES "${includes_json}" AND NOT nlohmann_json_FOUND)
     OR (unread MATCHES "${includes_mpi}" AND NOT MPI_CXX_FOUND))
    message(STATUS "foldwise: leaving out the code of ${stem}.md, which needs a library that was not found")
    return()
  endif()
  count_lines("${unread}" page_lines)
  set(declarations "")
  set(statements "")
  set(programs 0)

  while(unread MATCHES "```cpp\n")
    cut(unread "```cpp\n" prose)
    count_lines("${unread}" unread_lines)
    math(EXPR line "${page_lines} - ${unread_lines} + 1")
    set(origin "#line ${line} \"${page}\"\n")
    cut(unread "```" code)

    if(code MATCHES "int main")
      math(EXPR programs "${programs} + 1")
      add_program(${name}_program_${programs} "${origin}${code}" "${unread}")
      continue()
    endif()
    string(REGEX MATCHALL "#include [^\n]*\n" block_includes "${code}")
    string(APPEND includes ${block_includes})
    string(REGEX REPLACE "#include [^\n]*" "" code "${code}")
    if(code MATCHES "^([ \n]|//[^\n]*\n)*(struct|template)[ <]")
      string(APPEND declarations "${origin}${code}")
    else()
      string(APPEND statements "${origin}${code}")
    endif()
  endwhile()

  set(includes "${includes}" PARENT_SCOPE)
  set(namespaces "${namespaces}namespace ${name} {\n${declarations}void run() {\n${statements}}\n}\n" PARENT_SCOPE)
  set(calls "${calls}  run_page(\"${stem}\", ${name}::run);\n" PARENT_SCOPE)
endfunction()

set(includes "")
set(namespaces "")
set(calls "")
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
foreach(page IN LISTS pages)
  add_page("${page}")
endforeach()

configure_file(fragments.cpp.in docs_fragments.cpp @ONLY)
add_docs_executable(docs_fragments)
# A fragment names a result in order to show it, and may declare an X of its own.
target_compile_options(docs_fragments PRIVATE "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-Wno-unused;-Wno-shadow>")
# Fragments run in a folder of their own, where they can read the cars and write files.
configure_file("${PROJECT_SOURCE_DIR}/examples/data/auto_mpg.csv" files/auto_mpg.csv COPYONLY)
add_test(NAME docs/fragments COMMAND docs_fragments WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/files")
