# Writes the flags with which clang-tidy reads any file. compile_commands.json will not do: it holds
# nvcc's flags and GCC's precompiled header, and leaves out the files of other profiles.

block()
  set(includes "")
  set(definitions "")
  foreach(target bora_core bora_io bora_case_file test_support bora_python)
    if(NOT TARGET ${target})
      continue()
    endif()
    list(APPEND includes $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
    list(APPEND definitions $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
  endforeach()
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-libgcc-file-name OUTPUT_VARIABLE libgcc)
  cmake_path(GET libgcc PARENT_PATH gcc_folder)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-sysroot OUTPUT_VARIABLE sysroot OUTPUT_STRIP_TRAILING_WHITESPACE)

  file(GENERATE OUTPUT lint/common.flags CONTENT "-std=c++20 -march=${BORA_CPU_ARCH} -Wall -Wextra -I.
--no-default-config --gcc-install-dir='${gcc_folder}' --sysroot='${sysroot}/'
-idirafter'$<JOIN:$<REMOVE_DUPLICATES:$<FILTER:${includes},EXCLUDE,^${PROJECT_SOURCE_DIR}$>>,'\n-idirafter'>'
-D'$<JOIN:$<REMOVE_DUPLICATES:${definitions}>,'\n-D'>'\n")

  list(JOIN precompiled_headers "\n#include " lines)
  file(CONFIGURE OUTPUT lint/code.hpp CONTENT "#include ${lines}\n")
  file(CONFIGURE OUTPUT lint/tests.hpp CONTENT "#include ${lines}\n#include <random>\n#include \"tests/catch.hpp\"\n")

  if(BORA_CUDA)
    # Clang includes this cuRAND header in every CUDA file, and takes a toolkit only in NVIDIA's own layout.
    set(toolkit ${PROJECT_BINARY_DIR}/lint/cuda)
    file(WRITE ${toolkit}/bin/curand_mtgp32_kernel.h "")
    list(GET CUDAToolkit_INCLUDE_DIRS 0 headers)
    file(CREATE_LINK ${headers} ${toolkit}/include SYMBOLIC)
    file(WRITE ${PROJECT_BINARY_DIR}/lint/cuda.flags "-xcuda --cuda-host-only --cuda-gpu-arch=sm_75 -nocudalib
--cuda-path='${toolkit}' -idirafter'${toolkit}/bin' -Wno-unknown-cuda-version\n")
  endif()
endblock()
