bora_library(bora_core)
target_include_directories(bora_core PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(bora_core PUBLIC OpenMP::OpenMP_CXX fmt::fmt ${CMAKE_DL_LIBS})
target_compile_definitions(bora_core
  PUBLIC BORA_CUDA=$<BOOL:${BORA_CUDA}> BORA_MPI=$<BOOL:${BORA_MPI}> BORA_VERSION="${PROJECT_VERSION}"
  PRIVATE BORA_MPI_BUILT_WITH="${mpi_version}" BORA_MPIRUN="${mpirun}" BORA_CUDA_ARCHS="${cuda_architectures}")
if(BORA_MPI)
  target_link_libraries(bora_core PRIVATE MPI::MPI_CXX)
endif()
if(BORA_CUDA)
  target_link_libraries(bora_core PUBLIC CUDA::cudart PRIVATE CUDA::nvtx3)
endif()
