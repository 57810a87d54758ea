set(sources commands.cc layout.cc process.cc program.cc text.cc)
list(TRANSFORM sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
add_library(linkloop_program STATIC ${sources} start_up.cc)
# start_up.cc stays an object of its own, which only executables take.
linkloop_group_by_folder(linkloop_program ${sources})
target_link_libraries(linkloop_program PUBLIC linkloop_sim PRIVATE $<BUILD_INTERFACE:CLI11::CLI11>)

add_executable(linkloop main.cc)
linkloop_group_by_folder(linkloop)
target_link_libraries(linkloop PRIVATE linkloop_program)
if(NOT LINKLOOP_SANITIZE)
  target_sources(linkloop PRIVATE allocation.cc)
endif()
set_target_properties(linkloop PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  INSTALL_RPATH $<TARGET_FILE_DIR:TBB::tbb>
  INSTALL_RPATH_USE_LINK_PATH ON)
