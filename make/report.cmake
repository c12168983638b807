# Prints which compiler, MPI, CUDA and HDF5 the build uses, and keeps that in chosen.txt.

# A parallel HDF5 works only with the MPI that it was built with.
function(bora_hdf5_suits_mpi result)
  set(${result} FALSE PARENT_SCOPE)
  list(GET HDF5_C_LIBRARIES 0 hdf5)
  if(TARGET ${hdf5})
    get_target_property(hdf5 ${hdf5} LOCATION)
  endif()
  execute_process(COMMAND ldd ${hdf5} OUTPUT_VARIABLE needed ERROR_QUIET)
  string(REGEX MATCHALL "/[^\n]*libmpi[^ \n]*" needed "${needed}")
  foreach(theirs IN LISTS needed)
    file(REAL_PATH ${theirs} theirs)
    foreach(ours IN LISTS MPI_CXX_LIBRARIES)
      file(REAL_PATH ${ours} ours)
      if(ours STREQUAL theirs)
        set(${result} TRUE PARENT_SCOPE)
      endif()
    endforeach()
  endforeach()
endfunction()

block()
  set(mpi none)
  if(BORA_MPI)
    set(mpi "${mpi_version} (${mpirun})")
  endif()

  set(cuda none)
  if(BORA_CUDA)
    set(cuda "${CUDAToolkit_VERSION} for compute capability ${cuda_architectures} (${CMAKE_CUDA_COMPILER})")
  endif()

  set(hdf5 none)
  if(HDF5_FOUND AND HDF5_IS_PARALLEL)
    bora_hdf5_suits_mpi(suits)
    if(suits)
      set(hdf5 "${HDF5_VERSION}, parallel (${HDF5_C_INCLUDE_DIRS})")
    elseif(BORA_MPI)
      set(hdf5 "none: ${HDF5_VERSION} (${HDF5_C_INCLUDE_DIRS}) was built with another MPI")
    endif()
  elseif(HDF5_FOUND)
    set(hdf5 "${HDF5_VERSION}, serial (${HDF5_C_INCLUDE_DIRS})")
  endif()

  set(chosen "  C++   ${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} for -march=${BORA_CPU_ARCH} (${CMAKE_CXX_COMPILER})
  MPI   ${mpi}
  CUDA  ${cuda}
  HDF5  ${hdf5}
  VTK   ${VTK_VERSION}")
  message(NOTICE "${chosen}")
  file(WRITE ${PROJECT_BINARY_DIR}/chosen.txt "${chosen}\n")
endblock()
