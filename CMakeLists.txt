cmake_minimum_required(VERSION 3.25)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_BINARY_DIR)
  message(FATAL_ERROR "Building here would overwrite the Makefile. Delete CMakeCache.txt, then: cmake -B build")
endif()
if(SKBUILD)
  include(make/pip.cmake)
endif()
project(bora VERSION 0.1.0 LANGUAGES C CXX) # C: the package files of VTK and HDF5 need it

include(make/options.cmake)
include(make/compilers.cmake)
include(make/packages.cmake)
include(make/report.cmake)
include(make/targets.cmake)
include(make/activate.cmake)

foreach(folder core geometry lattice boundary solver io io/case_file cases cli python)
  add_subdirectory(${folder})
endforeach()
include(make/install.cmake)

if(BORA_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tools developer_tools) # the Makefile has a file named tools there
  include(make/lint.cmake)
endif()
