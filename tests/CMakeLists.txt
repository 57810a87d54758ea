find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_executable(linkloop_tests ${sources})
target_link_libraries(linkloop_tests PRIVATE
  linkloop_sim GTest::gmock GTest::gtest_main LibArchive::LibArchive)
target_compile_definitions(linkloop_tests PRIVATE
  LINKLOOP_PROGRAM="$<TARGET_FILE:linkloop>" LINKLOOP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_precompile_headers(linkloop_tests PRIVATE ${common_headers} <gmock/gmock.h>)
# Optimising the tests themselves would take longer than it saves.
target_compile_options(linkloop_tests PRIVATE -Og)
add_dependencies(linkloop_tests linkloop)
gtest_discover_tests(linkloop_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)

# These repeat what the tests above do on small logs, so the sanitizers' time would be wasted on them.
if(NOT LINKLOOP_SANITIZE)
  file(GLOB scenarios CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scenarios/*.txtpb)
  foreach(scenario IN LISTS scenarios)
    cmake_path(GET scenario STEM name)
    add_test(NAME Scenario.${name} COMMAND linkloop run ${scenario} --out ${name} --overwrite)
    set_tests_properties(Scenario.${name} PROPERTIES
      PASS_REGULAR_EXPRESSION "report.html and the tables.*simulation noise")
  endforeach()

  # Debian installs Selenium and NetworkX for its own Python.
  find_program(TEST_PYTHON python3 HINTS /usr/bin REQUIRED)
  foreach(name report graph_xml)
    add_test(NAME Python.${name}
             COMMAND ${TEST_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/sim/output/${name}_test.py)
    set_tests_properties(Python.${name} PROPERTIES ENVIRONMENT LINKLOOP=$<TARGET_FILE:linkloop>)
  endforeach()
endif()
