# CPUs, under AddressSanitizer and UndefinedBehaviorSanitizer.
BORA_CUDA = OFF
BORA_MPI = ON
BORA_SANITIZE = ON
BUILD_TYPE = Debug
