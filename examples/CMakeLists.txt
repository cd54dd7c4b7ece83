function(add_example name)
  add_executable(${name} ${name}.cpp)
  foldwise_strict_target(${name})
  target_compile_definitions(${name} PRIVATE FOLDWISE_EXAMPLE_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

foreach(example polynomial_degree regularization custom_estimator classification bias_variance nested_selection bagging
    streaming)
  add_example(${example})
endforeach()

if(MPI_CXX_FOUND)
  add_example(distributed MPI::MPI_CXX)
endif()

if(nlohmann_json_FOUND)
  add_example(tables nlohmann_json::nlohmann_json)
endif()

find_package(Iconv QUIET)
if(nlohmann_json_FOUND AND Iconv_FOUND)
  add_example(tune_csv nlohmann_json::nlohmann_json Iconv::Iconv)
  if(FOLDWISE_INSTALL_TUNE_CSV)
    install(TARGETS tune_csv)
  endif()
endif()
