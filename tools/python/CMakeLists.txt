find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cc)
Python_add_library(_core MODULE WITH_SOABI ${sources})
linkloop_group_by_folder(_core ${sources})
target_link_libraries(_core PRIVATE linkloop_program pybind11::headers)


# With PYTHONPATH=BUILD/python, the package can be imported without installing it.
set(package ${PROJECT_BINARY_DIR}/python/linkloop)
set_target_properties(_core PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${package}
  # The main libraries' folder goes first, since the system's may have older copies of them.
  INSTALL_RPATH $<TARGET_FILE_DIR:TBB::tbb>
  INSTALL_RPATH_USE_LINK_PATH ON)
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/linkloop linkloop/*.py*)
foreach(source IN LISTS sources)
  configure_file(linkloop/${source} ${package}/${source} COPYONLY)
endforeach()

install(TARGETS _core DESTINATION linkloop COMPONENT python EXCLUDE_FROM_ALL)
