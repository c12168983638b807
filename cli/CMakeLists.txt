bora_program(bora ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(bora PRIVATE bora_case_file)

# The starter files are compiled in, so that `bora new` works wherever the program is copied.
file(GLOB files CONFIGURE_DEPENDS starters/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
set(entries "")
foreach(file IN LISTS files)
  cmake_path(GET file STEM name)
  file(READ ${file} text)
  string(APPEND entries "{\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT starters.cpp @ONLY CONTENT [[
#include <map>
#include <string>
namespace bora {
std::map<std::string, std::string> starters() { return {@entries@}; }
}
]])
target_sources(bora PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/starters.cpp)
