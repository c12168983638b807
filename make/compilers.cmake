# Languages, their versions and their flags.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

find_program(BORA_CCACHE ccache)
if(BORA_CCACHE)
  # ccache passes over files that use a precompiled header unless it is told to be sloppy.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${BORA_CCACHE} sloppiness=pch_defines,time_macros)
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${BORA_CCACHE})
endif()

# Kernels agree bit for bit only if no compiler fuses a multiply and an add of its own accord.
set(host_flags -march=${BORA_CPU_ARCH} -ffp-contract=off -fno-math-errno -fno-semantic-interposition -Wall -Wextra)
if(BORA_CPU_ARCH STREQUAL native)
  list(APPEND host_flags -mtune=native) # overrides the -mtune that conda puts in CXXFLAGS
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${host_flags}>")
add_link_options(LINKER:--as-needed)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG") # the kernels' folders raise it to -O3

if(BORA_CUDA)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    set(CMAKE_CUDA_ARCHITECTURES 90)
  endif()
  set(CMAKE_CUDA_RUNTIME_LIBRARY Shared) # a CUDA-aware MPI must see the same runtime as we do
  set(CMAKE_CUDA_STANDARD 20)
  enable_language(CUDA)
  set(device_flags --fmad=false --expt-relaxed-constexpr --extended-lambda -lineinfo
                   -Xcompiler=-ffp-contract=off,-Wall,-Wextra)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${device_flags}>")
endif()
