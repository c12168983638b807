# GPUs, one to each MPI rank.
BORA_CUDA = ON
BORA_MPI = ON
BORA_SANITIZE = OFF
BUILD_TYPE = Release
