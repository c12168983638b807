# Programs for developers, which are built with the tests and not installed.

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_executable(tune_order tune_order/main.cpp)
  bora_reuse_headers(tune_order bora_precompiled)
  target_link_libraries(tune_order PRIVATE bora_lattice)
endif()
