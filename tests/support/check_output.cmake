# Runs PROGRAM and compares what it prints with the file EXPECTED. MODE is one of:
#   EXACT  the two are equal, apart from blanks at the ends of lines;
#   LINES  the file's lines, other than # comments, are all printed, in order. The width of a gap does not matter.
cmake_minimum_required(VERSION 3.21)

execute_process(COMMAND ${LAUNCHER} "${PROGRAM}" OUTPUT_VARIABLE output ECHO_OUTPUT_VARIABLE
  COMMAND_ERROR_IS_FATAL ANY)

if(MODE STREQUAL "EXACT")
  file(READ "${EXPECTED}" expected)
  string(REGEX REPLACE " +\n" "\n" output "${output}")
  string(REGEX REPLACE " +\n" "\n" expected "${expected}")
  if(NOT output STREQUAL expected)
    message(NOTICE "Expected instead:\n${expected}")
    message(FATAL_ERROR "The output differs")
  endif()
else()
  string(REGEX REPLACE " +" " " unread "\n${output}")
  string(REPLACE "\n " "\n" unread "${unread}")
  file(STRINGS "${EXPECTED}" lines REGEX "^[^#]")
  foreach(line IN LISTS lines)
    string(REGEX REPLACE " +" " " line "${line}")
    string(FIND "${unread}" "\n${line}\n" position)
    if(position EQUAL -1)
      message(SEND_ERROR "Missing from the output: ${line}")
    else()
      math(EXPR position "${position} + 1")
      string(SUBSTRING "${unread}" ${position} -1 unread)
    endif()
  endforeach()
endif()
