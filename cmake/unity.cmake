# With CMAKE_UNITY_BUILD, each folder of a target is compiled as one file, which halves a full build.
# Clang's analyser looks into the files that such a file includes only if it is called UnifiedSource.
function(linkloop_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    # Highway's kernels include themselves.
    file(STRINGS ${source} includes_itself REGEX HWY_TARGET_INCLUDE)
    if(NOT includes_itself)
      cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE folder)
      cmake_path(GET folder PARENT_PATH folder)
      string(MAKE_C_IDENTIFIER UnifiedSource_${folder} group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
