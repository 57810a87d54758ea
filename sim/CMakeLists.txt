set(page ${CMAKE_CURRENT_SOURCE_DIR}/output/report/page)
set(embed ${CMAKE_CURRENT_SOURCE_DIR}/output/report/embed_page.cmake)
set(embedded ${PROJECT_BINARY_DIR}/generated/report_page.cc)
file(GLOB page_sources CONFIGURE_DEPENDS ${page}/*)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DPAGE=${page} -DCHART_JS=${CHART_JS} -DOUTPUT=${embedded} -P ${embed}
  DEPENDS ${page_sources} ${CHART_JS} ${embed}
  VERBATIM)

set(identify ${PROJECT_SOURCE_DIR}/cmake/build_id.cmake)
set(build_id ${PROJECT_BINARY_DIR}/generated/build_id.cc)
file(GLOB_RECURSE identified CONFIGURE_DEPENDS *.cc *.h ../core/*.cc ../core/*.h ../proto/*.proto)
add_custom_command(
  OUTPUT ${build_id}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DOUTPUT=${build_id} -P ${identify}
  DEPENDS ${identified} ${identify}
  VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_library(linkloop_sim STATIC ${sources} ${embedded} ${build_id})
linkloop_group_by_folder(linkloop_sim ${sources})
target_compile_definitions(linkloop_sim PUBLIC LINKLOOP_VERSION="${PROJECT_VERSION}")

target_link_libraries(linkloop_sim
  PUBLIC linkloop_core linkloop_proto absl::str_format absl::time
  PRIVATE ICU::uc LibArchive::LibArchive LibXml2::LibXml2 simdjson::simdjson ZLIB::ZLIB
          ${CSV_LIBRARY} ${STEMMER_LIBRARY})
if(LINKLOOP_SANITIZE)
  target_compile_options(linkloop_sim PRIVATE -fsanitize=fuzzer-no-link)
endif()
target_precompile_headers(linkloop_sim PRIVATE ${common_headers})
