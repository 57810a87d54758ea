cmake_minimum_required(VERSION 3.25)
project(reciprocity LANGUAGES C CXX)

find_package(linkloop REQUIRED)
add_executable(reciprocity reciprocity.cc)
target_link_libraries(reciprocity PRIVATE linkloop::program)
