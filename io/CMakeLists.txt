bora_library(bora_io COLD command_line.cpp)
target_link_libraries(bora_io PUBLIC bora_solver PRIVATE
  VTK::CommonCore VTK::CommonDataModel VTK::FiltersCore VTK::IOCore VTK::IOXML VTK::RenderingFreeType
  ${HDF5_C_LIBRARIES} PNG::PNG ZLIB::ZLIB CLI11::CLI11 nlohmann_json::nlohmann_json)
# Not HDF5's target, whose definitions would keep every file from the precompiled header.
target_include_directories(bora_io SYSTEM PRIVATE ${HDF5_C_INCLUDE_DIRS})
if(BORA_MPI AND HDF5_IS_PARALLEL) # its header includes MPI's
  target_link_libraries(bora_io PRIVATE MPI::MPI_CXX)
endif()
