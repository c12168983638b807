bora_library(bora_solver)
target_link_libraries(bora_solver PUBLIC bora_boundary)

# Ordering the instructions of these long loops takes GCC longer than all else, and the processor does it anyway.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set_source_files_properties(kernels/cpu_populations.cpp kernels/cpu_heat.cpp kernels/cpu_wale.cpp
                              kernels/cpu_porous.cpp PROPERTIES COMPILE_OPTIONS -fno-schedule-insns2)
endif()
