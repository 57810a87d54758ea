file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(linkloop_sim STATIC ${sources})
target_compile_definitions(linkloop_sim PUBLIC LINKLOOP_VERSION="${PROJECT_VERSION}")
target_include_directories(linkloop_sim SYSTEM PRIVATE ${CSV_INCLUDE_DIR})
target_link_libraries(linkloop_sim
  PUBLIC linkloop_core linkloop_proto absl::str_format absl::time
  PRIVATE Boost::headers LibArchive::LibArchive ZLIB::ZLIB ${CSV_LIBRARY})
