# Symbols and assertions, for gdb. Has the GPU code where a GPU is visible.
BORA_CUDA = $(if $(gpu_visible),ON,OFF)
BORA_MPI = ON
BORA_SANITIZE = OFF
BUILD_TYPE = Debug
