# A user's project. It sets no C++ standard and names no dependency: foldwise::foldwise has to bring them.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)

if(OWN_EIGEN)
  add_library(eigen INTERFACE)
  add_library(Eigen3::Eigen ALIAS eigen)
  target_include_directories(eigen INTERFACE "${OWN_EIGEN}")
endif()

set(settings_before "${CMAKE_BUILD_TYPE} ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_STANDARD}")

if(FROM_GIT)
  include(FetchContent)
  FetchContent_Declare(foldwise GIT_REPOSITORY "${FROM_GIT}" GIT_TAG "${GIT_COMMIT}")
  FetchContent_MakeAvailable(foldwise)
elseif(FROM_DIRECTORY)
  add_subdirectory("${FROM_DIRECTORY}" foldwise)
else()
  find_package(foldwise 0.1 REQUIRED)
endif()

if(SMALL)
  add_executable(consumer small.cpp)
else()
  add_executable(consumer main.cpp slope.cpp)
endif()
if(COMPILED)
  target_link_libraries(consumer PRIVATE foldwise::compiled)
else()
  target_link_libraries(consumer PRIVATE foldwise::foldwise)
endif()

# Nothing else may come with it.

if(NOT settings_before STREQUAL "${CMAKE_BUILD_TYPE} ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_STANDARD}")
  message(SEND_ERROR "foldwise changed the project's settings")
endif()

foreach(property INTERFACE_COMPILE_OPTIONS INTERFACE_COMPILE_DEFINITIONS INTERFACE_LINK_OPTIONS)
  get_target_property(flags foldwise::foldwise ${property})
  if(flags)
    message(SEND_ERROR "foldwise exports ${property}: ${flags}")
  endif()
endforeach()

if(DEFINED CACHE{Catch2_DIR})
  message(SEND_ERROR "foldwise searched for Catch2")
endif()

if(foldwise_BINARY_DIR)
  get_directory_property(targets DIRECTORY "${foldwise_BINARY_DIR}" BUILDSYSTEM_TARGETS)
  get_directory_property(subdirectories DIRECTORY "${foldwise_BINARY_DIR}" SUBDIRECTORIES)
  if(NOT targets STREQUAL "foldwise;foldwise_compiled" OR subdirectories)
    message(SEND_ERROR "foldwise added more than its library: ${targets} ${subdirectories}")
  endif()
endif()
