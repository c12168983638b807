# Prints which compiler, MPI, CUDA and HDF5 the build uses, and keeps that in chosen.txt.

block()
  set(mpi none)
  if(BORA_MPI)
    set(mpi "${mpi_version} (${mpirun})")
  endif()

  set(cuda none)
  if(BORA_CUDA)
    set(cuda "${CUDAToolkit_VERSION} for compute capability ${cuda_architectures} (${CMAKE_CUDA_COMPILER})")
  endif()

  set(kind serial)
  if(HDF5_IS_PARALLEL)
    set(kind parallel)
  endif()
  set(hdf5 "${HDF5_VERSION}, ${kind} (${HDF5_C_INCLUDE_DIRS})")

  set(chosen "  C++   ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} for -march=${BORA_CPU_ARCH} (${CMAKE_CXX_COMPILER})
  MPI   ${mpi}
  CUDA  ${cuda}
  HDF5  ${hdf5}
  VTK   ${VTK_VERSION}")
  message(NOTICE "${chosen}")
  file(WRITE ${PROJECT_BINARY_DIR}/chosen.txt "${chosen}\n")
endblock()
