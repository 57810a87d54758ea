file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(linkloop_core STATIC ${sources})
target_include_directories(linkloop_core PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(linkloop_core SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
target_link_libraries(linkloop_core PUBLIC
  absl::flat_hash_map absl::flat_hash_set absl::status absl::statusor absl::strings
  hwy::hwy hwy::hwy_contrib TBB::tbb)
