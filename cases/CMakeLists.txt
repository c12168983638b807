# Every folder <name> that holds a <name>.cpp is a program.
file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*.cpp)
foreach(file IN LISTS files)
  cmake_path(GET file PARENT_PATH name)
  if(file STREQUAL "${name}/${name}.cpp")
    bora_program(${name} ${CMAKE_CURRENT_SOURCE_DIR}/${name})
  endif()
endforeach()
