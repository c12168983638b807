# Copy this file to config.mk, and uncomment what you need. A setting on make's command line overrides it.

# gpu_openmpi, gpu_only, cpu_openmpi, debug or sanitize. Default: by whether a GPU is visible.
#PROFILE = gpu_openmpi

# Compute capabilities, such as 90 or 80,90. Default: the visible cards', or several if there is none.
#CUDA_ARCH = 90

# As -march names it. Set it if the machine that builds differs from those that run.
#CPU_ARCH = x86-64-v3

# The folder that holds bin/mpicxx. Default: a loaded MPI module, or else the MPI that comes with DEPS.
#MPI_HOME = /opt/openmpi

# Where compilers and libraries come from: auto, system, conda or apt.
#DEPS = conda

# Where conda environments go, and which CUDA they get. Default: .deps, and a CUDA that suits the driver.
#DEPS_DIR = /scratch/me/bora-deps
#CONDA_CUDA = 12.9

# Compiler processes at once. Default: one to a core.
#JOBS = 8

# OFF compiles each file alone. A first build then takes longer, and one after an edit less.
#UNITY = OFF

# More arguments for CMake.
#CMAKE_FLAGS = -DBORA_TESTS=OFF
