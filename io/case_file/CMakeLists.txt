# A library of its own, which case programs need not wait for.
bora_library(bora_case_file COLD toml.cpp)
target_link_libraries(bora_case_file PUBLIC bora_io PRIVATE muparser::muparser)
# toml++ is compiled in from its headers, since its library has a deeper limit on nesting built in.
target_include_directories(bora_case_file SYSTEM PRIVATE
  $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)
