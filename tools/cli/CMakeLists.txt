add_library(linkloop_program STATIC commands.cc layout.cc process.cc program.cc text.cc)
target_precompile_headers(linkloop_program PRIVATE ${common_headers})
target_link_libraries(linkloop_program PUBLIC linkloop_sim PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)

add_executable(linkloop main.cc)
target_link_libraries(linkloop PRIVATE linkloop_program)
if(NOT LINKLOOP_SANITIZE)
  target_sources(linkloop PRIVATE huge_pages.cc)
endif()
set_target_properties(linkloop PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  INSTALL_RPATH $<TARGET_FILE_DIR:TBB::tbb>
  INSTALL_RPATH_USE_LINK_PATH ON)
