bora_library(bora_io COLD command_line.cpp)
target_link_libraries(bora_io PUBLIC bora_solver PRIVATE
  VTK::CommonCore VTK::CommonDataModel VTK::IOXML CLI11::CLI11 nlohmann_json::nlohmann_json)
