# Builds the C test through each target of the installed CMake package.
cmake_minimum_required(VERSION 3.16)
project(client C)

find_package(llspv 99 QUIET)
if(llspv_FOUND)
  message(FATAL_ERROR "llspv ${llspv_VERSION} was taken for release 99")
endif()
find_package(llspv 0.2 REQUIRED)

add_executable(shared ../api.c)
target_link_libraries(shared llspv::llspv)
add_executable(static ../api.c)
target_link_libraries(static llspv::static)
