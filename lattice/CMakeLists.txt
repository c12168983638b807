bora_library(bora_lattice KERNELS)
target_link_libraries(bora_lattice PUBLIC bora_geometry xsimd)
