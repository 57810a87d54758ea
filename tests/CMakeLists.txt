find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS core/*.cc sim/*.cc support/*.cc tools/*.cc)
add_executable(linkloop_tests ${sources})
linkloop_group_by_folder(linkloop_tests ${sources})
target_link_libraries(linkloop_tests PRIVATE
  linkloop_sim GTest::gmock GTest::gtest_main LibArchive::LibArchive)
target_compile_definitions(linkloop_tests PRIVATE
  LINKLOOP_PROGRAM="$<TARGET_FILE:linkloop>" LINKLOOP_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  LINKLOOP_SANITIZE=$<BOOL:${LINKLOOP_SANITIZE}>)
target_precompile_headers(linkloop_tests PRIVATE ${common_headers} <gmock/gmock.h>)
# Optimising the tests themselves would take longer than it saves.
target_compile_options(linkloop_tests PRIVATE -Og)
add_dependencies(linkloop_tests linkloop)
gtest_discover_tests(linkloop_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

if(LINKLOOP_SANITIZE)
  add_subdirectory(fuzz)
  # The rest would only repeat, for the sanitizers, what the tests above do on small logs.
  return()
endif()

# Other builds make programs of these. Here they only tell the linter how to read them.
file(GLOB sources fuzz/*.cc ${PROJECT_SOURCE_DIR}/examples/*/*.cc)
add_library(linted OBJECT EXCLUDE_FROM_ALL ${sources})
target_link_libraries(linted PRIVATE linkloop_sim)
linkloop_group_by_folder(linted)

file(GLOB scenarios CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenarios/*.txtpb)
foreach(scenario IN LISTS scenarios)
  cmake_path(GET scenario STEM name)
  add_test(NAME Scenario.${name} COMMAND linkloop run ${scenario} --out ${name} --overwrite)
  set_tests_properties(Scenario.${name} PROPERTIES
    PASS_REGULAR_EXPRESSION "report.html and the tables.*simulation noise")
endforeach()

add_test(NAME Install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tools/install_test.sh ${PROJECT_BINARY_DIR})
add_test(NAME Slurm COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/tools/slurm_test.sh $<TARGET_FILE:linkloop>)

if(LINKLOOP_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  foreach(path sim/output/report sim/output/graph_xml tools/python)
    cmake_path(GET path FILENAME name)
    add_test(NAME Python.${name}
             COMMAND Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/${path}_test.py)
    set_tests_properties(Python.${name} PROPERTIES
      ENVIRONMENT "LINKLOOP=$<TARGET_FILE:linkloop>;PYTHONPATH=${PROJECT_BINARY_DIR}/python")
  endforeach()
endif()
