# The check on includes would refuse geometry, if that did not link core.
add_test(NAME layers COMMAND ${CMAKE_COMMAND} -Dmodule=geometry -Dallowed=geometry
  -P ${PROJECT_SOURCE_DIR}/cmake/layers.cmake)
set_tests_properties(layers PROPERTIES PASS_REGULAR_EXPRESSION "CMake Error.*core/error.hpp")

find_package(GTest)
find_package(rapidcheck QUIET)
if(NOT GTest_FOUND OR NOT rapidcheck_FOUND)
  message(STATUS "GoogleTest or RapidCheck is missing, so the C++ tests are not built")
  return()
endif()

# One program for each module that has C++ tests in tests/<module>/. `--target tests` builds all.
add_custom_target(tests)
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
list(TRANSFORM modules REPLACE "/.*" "")
list(REMOVE_DUPLICATES modules)
foreach(module ${modules})
  file(GLOB sources CONFIGURE_DEPENDS ${module}/*.cpp)
  add_executable(${module}_tests EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(${module}_tests PRIVATE
    auricle::${module} GTest::gmock GTest::gtest_main rapidcheck)
  target_compile_options(${module}_tests PRIVATE -O1)
  set_target_properties(${module}_tests PROPERTIES UNITY_BUILD ON)
  add_dependencies(tests ${module}_tests)
  add_test(NAME ${module} COMMAND ${module}_tests)
  set_tests_properties(${module} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endforeach()

# Built here so that it keeps up with the library. scripts/check-install runs it.
add_executable(both_jobs EXCLUDE_FROM_ALL ../examples/cpp/main.cpp)
target_link_libraries(both_jobs PRIVATE auricle::workflow)
add_dependencies(tests both_jobs)
