cmake_minimum_required(VERSION 3.25)
project(bora VERSION 0.1.0 LANGUAGES C CXX) # C: the package files of VTK and HDF5 need it

option(BORA_CUDA "Build the GPU code" OFF)
option(BORA_MPI "Run on several MPI ranks" ON)
option(BORA_TESTS "Build the tests" ON)
option(BORA_SANITIZE "Check addresses and undefined behaviour at run time" OFF)
set(BORA_CPU_ARCH native CACHE STRING "The CPU to build for, as -march names it")

include(make/compilers.cmake)
include(make/packages.cmake)
include(make/targets.cmake)

foreach(folder core geometry lattice boundary solver io cases cli)
  add_subdirectory(${folder})
endforeach()

if(BORA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
