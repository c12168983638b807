# The C++ compiler and its flags.

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "g++ ${CMAKE_CXX_COMPILER_VERSION} is too old: Bora needs 12 or later. "
                      "Name a newer one with CXX, or let `make DEPS=conda` install one.")
endif()

set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

find_program(BORA_CCACHE ccache)
if(BORA_CCACHE)
  # ccache passes over files that use a precompiled header unless it is told to be sloppy.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
                                  CCACHE_PCH_EXTSUM=1 ${BORA_CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${BORA_CCACHE})
endif()

set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_DEBUG "-Og -g -D_GLIBCXX_ASSERTIONS")

# Kernels agree bit for bit only if no compiler fuses a multiply and an add of its own accord.
set(host_flags -march=${BORA_CPU_ARCH} -ffp-contract=off -fno-math-errno -fno-semantic-interposition -Wall -Wextra -Wundef)
if(BORA_CPU_ARCH STREQUAL native)
  list(APPEND host_flags -mtune=native) # overrides the -mtune that conda puts in CXXFLAGS
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # False alarms in its own headers.
  list(APPEND host_flags -Wno-restrict -Wno-array-bounds -Wno-maybe-uninitialized -Wno-stringop-overflow)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND BORA_UNITY)
  list(APPEND host_flags -Wno-subobject-linkage) # it takes an included source file for a header
endif()
if(BORA_SANITIZE)
  list(APPEND host_flags -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -g1)
  add_link_options($<HOST_LINK:-fsanitize=address> $<HOST_LINK:-fsanitize=undefined>)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${host_flags}>")
add_link_options(LINKER:--as-needed) # every library loaded adds to a program's start-up time
# conda's compilers do not know Debian's library folder. On the run path it could hide their own libraries.
list(APPEND CMAKE_PLATFORM_IMPLICIT_LINK_DIRECTORIES /usr/lib/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)

if(BORA_CUDA)
  include(${CMAKE_CURRENT_LIST_DIR}/cuda.cmake)
endif()
