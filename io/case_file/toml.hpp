// Turns TOML text into values.
#pragma once

#include <string>
#include <string_view>

#include "io/case_file/value.hpp"

namespace bora::case_file {

/// `file` is the name that messages and the values' sources give. Throws `InputError`.
Value parse_toml(std::string_view text, const std::string& file);

/// Applies "key=value". A value that is not TOML is text, so that a shell's user needs no second quotes.
void apply_setting(Value& root, std::string_view setting);

}  // namespace bora::case_file
