add_executable(linkloop commands.cc layout.cc main.cc text.cc)
target_precompile_headers(linkloop PRIVATE ${common_headers})
target_link_libraries(linkloop PRIVATE linkloop_sim CLI11::CLI11)
set_target_properties(linkloop PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  INSTALL_RPATH_USE_LINK_PATH ON)
