# Under pip, gets the compilers and libraries as `make deps` does, and with the same settings. A conda environment
# goes in the user's cache, since the package needs it after pip has deleted its copy of the source.

if(NOT DEFINED ENV{DEPS_DIR})
  set(ENV{DEPS_DIR} "$ENV{HOME}/.cache/bora")
endif()
set(ENV{TOOLCHAIN_FILE} ${CMAKE_BINARY_DIR}/toolchain.cmake)
execute_process(COMMAND make --no-print-directory deps BUILD_DIR=${CMAKE_BINARY_DIR}/deps
                        "CMAKE_FLAGS=-DBORA_TESTS=OFF $ENV{CMAKE_FLAGS}"
                WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} COMMAND_ERROR_IS_FATAL ANY)
include(${CMAKE_BINARY_DIR}/toolchain.cmake)
