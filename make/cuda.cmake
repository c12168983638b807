# The CUDA compiler, its flags, and the cards to build for.

# Sets `result` to the distinct values of a property over the visible cards.
function(bora_query_gpus result property)
  execute_process(COMMAND nvidia-smi --query-gpu=${property} --format=csv,noheader
                  OUTPUT_VARIABLE output RESULT_VARIABLE failed ERROR_QUIET)
  set(values "")
  if(NOT failed)
    string(REGEX MATCHALL "[0-9.]+" values "${output}")
    list(REMOVE_DUPLICATES values)
  endif()
  set(${result} "${values}" PARENT_SCOPE)
endfunction()

set(named_architectures ${CMAKE_CUDA_ARCHITECTURES} $ENV{CUDAARCHS}) # enable_language sets a default
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared) # a CUDA-aware MPI must see the same runtime as we do
set(CMAKE_CUDA_STANDARD 20)
enable_language(CUDA)
if(CMAKE_VERSION VERSION_LESS 3.25.2) # Debian 12's does not know that nvcc has C++20
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
endif()
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 12)
  message(FATAL_ERROR "CUDA ${CMAKE_CUDA_COMPILER_VERSION} is too old: Bora needs 12 or 13. "
                      "Name a newer one with CUDA_HOME, or let `make DEPS=conda` install one.")
endif()
find_package(CUDAToolkit REQUIRED)

bora_query_gpus(driver driver_version)
set(oldest_driver 525)
if(CUDAToolkit_VERSION_MAJOR GREATER 12)
  set(oldest_driver 580)
endif()
if(driver AND driver VERSION_LESS oldest_driver)
  message(FATAL_ERROR "NVIDIA driver ${driver} is too old for CUDA ${CUDAToolkit_VERSION}. Update it to "
                      "${oldest_driver} or later, or let `make DEPS=conda` install a CUDA that suits it.")
endif()

if(NOT named_architectures)
  bora_query_gpus(architectures compute_cap)
  string(REPLACE "." "" architectures "${architectures}")
  # Code for a major version runs on its minor ones: 80 serves 86 and 89. The last also serves later cards.
  if(NOT architectures AND CUDAToolkit_VERSION VERSION_LESS 12.8)
    set(architectures 75-real 80-real 90)
  elseif(NOT architectures)
    set(architectures 75-real 80-real 90-real 100-real 120)
  endif()
  set(CMAKE_CUDA_ARCHITECTURES "${architectures}" CACHE STRING "Compute capabilities to build for" FORCE)
endif()
list(JOIN CMAKE_CUDA_ARCHITECTURES "," cuda_architectures)
string(REGEX REPLACE "-real|-virtual" "" cuda_architectures "${cuda_architectures}")

set(device_flags --fmad=false --expt-relaxed-constexpr --extended-lambda -lineinfo
                 -Xcompiler=-ffp-contract=off,-Wall,-Wextra)
add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:${device_flags}>")
