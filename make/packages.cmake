# Finds the libraries.

if(BORA_MPI)
  # The wrapper and the launcher come from one folder. FindMPI alone may take them from two MPIs.
  set(MPI_HOME "$ENV{MPI_HOME}" CACHE PATH "The folder that holds bin/mpicxx")
  if(MPI_HOME)
    find_program(MPI_CXX_COMPILER mpicxx PATHS ${MPI_HOME}/bin NO_DEFAULT_PATH REQUIRED)
  endif()
  find_program(MPI_CXX_COMPILER mpicxx)
  if(NOT MPI_CXX_COMPILER)
    message(FATAL_ERROR "No MPI was found: mpicxx is not on PATH, and MPI_HOME is not set.")
  endif()
  cmake_path(GET MPI_CXX_COMPILER PARENT_PATH mpi_bin)
  cmake_path(GET MPI_CXX_COMPILER EXTENSION mpi_suffix) # Debian has mpicxx.mpich and mpicxx.openmpi
  find_program(MPI_C_COMPILER mpicc${mpi_suffix} HINTS ${mpi_bin} NO_CMAKE_PATH NO_CMAKE_ENVIRONMENT_PATH)
  find_program(MPIEXEC_EXECUTABLE NAMES mpirun${mpi_suffix} mpiexec${mpi_suffix} PATHS ${mpi_bin} NO_DEFAULT_PATH)
  find_program(MPIEXEC_EXECUTABLE srun REQUIRED) # some clusters' MPIs have no launcher of their own
  set(mpirun ${MPIEXEC_EXECUTABLE})

  set(MPI_CXX_SKIP_MPICXX ON)
  set(MPI_DETERMINE_LIBRARY_VERSION ON)
  # Prefix paths come before the wrapper's own folders, and an active conda environment's may hold another libmpi.
  set(CMAKE_FIND_USE_CMAKE_PATH OFF)
  set(CMAKE_FIND_USE_CMAKE_ENVIRONMENT_PATH OFF)
  find_package(MPI 3 REQUIRED COMPONENTS CXX)
  unset(CMAKE_FIND_USE_CMAKE_PATH)
  unset(CMAKE_FIND_USE_CMAKE_ENVIRONMENT_PATH)
  string(REGEX MATCH "^[^,\n]+" mpi_version "${MPI_CXX_LIBRARY_VERSION_STRING}")
  string(REGEX REPLACE "[ \t]+" " " mpi_version "${mpi_version}")
endif()

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt 9 REQUIRED)
find_package(xsimd REQUIRED)
# Debian's xsimd asks for xtl, which it does not install and we do not use.
set_target_properties(xsimd PROPERTIES INTERFACE_LINK_LIBRARIES "" INTERFACE_COMPILE_DEFINITIONS "")
find_package(CLI11 2 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
find_package(muparser REQUIRED)
find_package(ZLIB REQUIRED)
find_package(PNG 1.6.22 REQUIRED)
find_package(TIFF 4.1 REQUIRED)
find_package(VTK 9.1 QUIET REQUIRED COMPONENTS CommonCore CommonDataModel FiltersCore IOCore IOGeometry IOPLY IOImage IOXML
  RenderingFreeType)
if(BORA_TESTS)
  find_package(Catch2 REQUIRED)
endif()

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

# A serial one is enough, and suits any MPI.
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
if(BORA_MPI AND HDF5_IS_PARALLEL)
  bora_hdf5_suits_mpi(suits)
  if(NOT suits)
    message(FATAL_ERROR "The HDF5 in ${HDF5_C_INCLUDE_DIRS} was built with another MPI. Name a serial one with HDF5_ROOT.")
  endif()
endif()

# The libstdc++ that the programs load. conda keeps the newest beside its libraries, apart from the compiler's own.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so.6
                OUTPUT_VARIABLE cxx_runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_folder)
if(EXISTS ${compiler_folder}/../conda-meta)
  file(REAL_PATH ${compiler_folder}/../lib cxx_runtime)
  string(APPEND cxx_runtime /libstdc++.so.6)
endif()
