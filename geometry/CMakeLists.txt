bora_library(bora_geometry)
target_link_libraries(bora_geometry PUBLIC bora_core PRIVATE
  VTK::CommonCore VTK::CommonDataModel VTK::IOGeometry VTK::IOPLY VTK::IOImage VTK::IOXML ZLIB::ZLIB TIFF::TIFF)
