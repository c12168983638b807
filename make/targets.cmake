# How a folder's files become a library or a program.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_LINK_DEPENDS_NO_SHARED ON) # a changed library does not relink the programs

# Lists the sources under a folder. *.cu, *_cuda.cpp and *_mpi.cpp count only with that feature, and
# *_nocuda.cpp and *_nompi.cpp only without it.
function(bora_sources result folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.cu)
  list(FILTER sources EXCLUDE REGEX "/CMakeFiles/")
  if(BORA_CUDA)
    list(FILTER sources EXCLUDE REGEX "_nocuda\\.cpp$")
  else()
    list(FILTER sources EXCLUDE REGEX "(\\.cu|_cuda\\.cpp)$")
  endif()
  if(BORA_MPI)
    list(FILTER sources EXCLUDE REGEX "_nompi\\.cpp$")
  else()
    list(FILTER sources EXCLUDE REGEX "_mpi\\.cpp$")
  endif()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Makes the current folder a shared library. KERNELS marks a folder whose loops set the solver's speed.
function(bora_library target)
  cmake_parse_arguments(arg KERNELS "" "" ${ARGN})
  bora_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
  if(NOT sources)
    file(CONFIGURE OUTPUT empty.cpp CONTENT "")
    set(sources ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
  endif()
  add_library(${target} SHARED ${sources})
  if(arg_KERNELS)
    target_compile_options(${target} PRIVATE $<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CXX>>:-O3>)
  endif()
endfunction()

# Makes a folder the program bin/<name>. The target `programs` builds them all.
add_custom_target(programs)
function(bora_program name folder)
  bora_sources(sources ${folder})
  if(NOT sources)
    return()
  endif()
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE bora_io)
  add_dependencies(programs ${name})
endfunction()
