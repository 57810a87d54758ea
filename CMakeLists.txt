cmake_minimum_required(VERSION 3.25)
project(linkloop VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "Shows how link predictors would reshape a network over time")

option(BUILD_TESTING "Build the tests" OFF)
option(LINKLOOP_PYTHON "Build the Python module" OFF)
option(LINKLOOP_SANITIZE "Build with Clang's sanitizers and fuzzer, and library assertions" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The Python module holds the same objects. Hidden symbols keep their calls direct.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/unity.cmake)
find_package(CLI11 REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
# These two may be the system's while the rest are conda's. So their headers are copied, since their
# folder would bring the system's other headers with it.
foreach(header csv.h libstemmer.h)
  find_file(${header}_FILE ${header} PATHS /usr/include REQUIRED)
  configure_file(${${header}_FILE} generated/${header} COPYONLY)
endforeach()
set(system_libraries /usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu /usr/lib64)
find_library(CSV_LIBRARY csv PATHS ${system_libraries} REQUIRED)
find_library(STEMMER_LIBRARY stemmer PATHS ${system_libraries} REQUIRED)
find_file(CHART_JS chart.min.js PATH_SUFFIXES share/javascript/chart.js REQUIRED
          DOC "Chart.js 3, which goes into every report")

if(LINKLOOP_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()

add_subdirectory(proto)

# Fused multiply-adds would make the last digits depend on the processor.
add_compile_options(-Wall -Wextra -Wshadow -ffp-contract=off)
set(common_headers <algorithm> <filesystem> <map> <absl/container/flat_hash_map.h>
    <absl/status/statusor.h> <absl/strings/str_cat.h> <absl/strings/str_format.h>
    <absl/strings/str_split.h> <proto/journal.pb.h> <proto/trace.pb.h>)
add_subdirectory(core)
add_subdirectory(sim)
add_subdirectory(tools/cli)
if(LINKLOOP_PYTHON)
  add_subdirectory(tools/python)
endif()
if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
include(cmake/install.cmake)
