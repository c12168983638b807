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
  find_package(MPI 3 REQUIRED COMPONENTS CXX)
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
find_package(ZLIB REQUIRED)
find_package(PNG 1.6.22 REQUIRED)
find_package(TIFF 4.1 REQUIRED)
find_package(VTK 9.1 REQUIRED COMPONENTS CommonCore CommonDataModel FiltersCore IOCore IOGeometry IOPLY IOImage IOXML
  RenderingFreeType)
if(BORA_TESTS)
  find_package(Catch2 REQUIRED)
endif()

set(HDF5_PREFER_PARALLEL ${BORA_MPI})
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
