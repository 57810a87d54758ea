find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_executable(linkloop_tests ${sources})
target_link_libraries(linkloop_tests PRIVATE
  linkloop_sim GTest::gmock GTest::gtest_main LibArchive::LibArchive)
target_compile_definitions(linkloop_tests PRIVATE
  LINKLOOP_PROGRAM="$<TARGET_FILE:linkloop>" LINKLOOP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(linkloop_tests linkloop)
gtest_discover_tests(linkloop_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
