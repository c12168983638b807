# How a folder's files become a library or a program.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_LINK_DEPENDS_NO_SHARED ON) # a changed library does not relink the programs
set(CMAKE_UNITY_BUILD ${BORA_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
set(CMAKE_INSTALL_RPATH $ORIGIN $ORIGIN/../lib)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# For the few files that ask what the build has.
set(profile_definitions BORA_CUDA=$<BOOL:${BORA_CUDA}> BORA_MPI=$<BOOL:${BORA_MPI}> BORA_MPIRUN="${mpirun}"
                        BORA_CUDA_ARCHS="${cuda_architectures}")

# Lists the sources under a folder. *.cu, *_cuda.cpp and *_mpi.cpp count only with that feature, and
# *_nocuda.cpp and *_nompi.cpp only without it.
function(bora_sources result folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.cu)
  file(GLOB subfolders_of_their_own ${folder}/*/CMakeLists.txt)
  foreach(list_file IN LISTS subfolders_of_their_own)
    cmake_path(GET list_file PARENT_PATH subfolder)
    file(GLOB_RECURSE theirs ${subfolder}/*)
    list(REMOVE_ITEM sources ${theirs})
  endforeach()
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

# Half of a file's compile time would go to the headers of the standard library and fmt. <chrono> is left out:
# the templates that it brings would be instantiated again for every file.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/precompiled.txt)
file(STRINGS ${CMAKE_CURRENT_LIST_DIR}/precompiled.txt precompiled_headers)
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(bora_precompiled OBJECT ${PROJECT_BINARY_DIR}/empty.cpp)
target_link_libraries(bora_precompiled PRIVATE OpenMP::OpenMP_CXX fmt::fmt)
target_precompile_headers(bora_precompiled PRIVATE ${precompiled_headers})
# No two precompilations give the same bytes. ccache hashes this in their place, so that checkouts share a cache.
file(CONFIGURE OUTPUT CMakeFiles/bora_precompiled.dir/cmake_pch.hxx.gch.sum
     CONTENT "${precompiled_headers} ${CMAKE_CXX_COMPILER_VERSION} ${fmt_VERSION}")

# GCC takes a precompiled header only with the flags that made it, and programs would get -fPIE.
function(bora_reuse_headers target from)
  target_precompile_headers(${target} REUSE_FROM ${from})
  get_target_property(cuda_sources ${target} SOURCES)
  list(FILTER cuda_sources INCLUDE REGEX "\\.cu$")
  set_source_files_properties(${cuda_sources} PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL EXECUTABLE)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fPIC>)
  endif()
endfunction()

# Makes the current folder a shared library. COLD names files that instantiate much of a header-only library
# and run once, so that optimising them would cost more than it saves.
function(bora_library target)
  cmake_parse_arguments(arg "" "" COLD ${ARGN})
  bora_sources(sources ${CMAKE_CURRENT_SOURCE_DIR})
  add_library(${target} SHARED ${sources})
  bora_reuse_headers(${target} bora_precompiled)
  set_property(GLOBAL APPEND PROPERTY BORA_LIBRARIES ${target})
  set_source_files_properties(${arg_COLD} PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)
endfunction()

# Makes a folder the program bin/<name>. The target `programs` builds them all.
add_custom_target(programs)
function(bora_program name folder)
  bora_sources(sources ${folder})
  add_executable(${name} ${sources})
  bora_reuse_headers(${name} bora_precompiled)
  target_link_libraries(${name} PRIVATE bora_io)
  add_dependencies(programs ${name})
  set_property(GLOBAL APPEND PROPERTY BORA_PROGRAMS ${name})
endfunction()
