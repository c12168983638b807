bora_program(bora ${CMAKE_CURRENT_SOURCE_DIR})
