bora_program(bora ${CMAKE_CURRENT_SOURCE_DIR})
if(TARGET bora)
  target_link_libraries(bora PRIVATE CLI11::CLI11)
endif()
