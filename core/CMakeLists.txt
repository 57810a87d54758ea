file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(linkloop_core STATIC ${sources})
linkloop_group_by_folder(linkloop_core ${sources})
target_include_directories(linkloop_core PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_compile_features(linkloop_core PUBLIC cxx_std_20)
target_include_directories(linkloop_core SYSTEM PUBLIC ${XXHASH_INCLUDE_DIR})
target_link_libraries(linkloop_core PUBLIC
  absl::flat_hash_map absl::flat_hash_set absl::status absl::statusor absl::strings
  absl::str_format BLAS::BLAS Boost::headers Eigen3::Eigen hwy::hwy hwy::hwy_contrib TBB::tbb)
target_precompile_headers(linkloop_core PRIVATE
  <algorithm> <functional> <map> <memory> <absl/container/flat_hash_map.h> <absl/status/statusor.h>
  <absl/strings/str_cat.h> <oneapi/tbb/parallel_for.h>)
target_compile_definitions(linkloop_core PUBLIC EIGEN_USE_BLAS EIGEN_DONT_PARALLELIZE)
