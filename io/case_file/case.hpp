// From a case file, or a tree of values, to a set-up. docs/case-files.md lists the keys.
#pragma once

#include <filesystem>
#include <string>

#include "io/case_file/value.hpp"
#include "solver/setup.hpp"

namespace bora::case_file {

/// A case as it was written.
struct Description {
  Value values{};
  std::filesystem::path folder{};  ///< that its paths are relative to
  std::string name = "case";       ///< unless the values give one
};

struct Case {
  std::string name;
  Setup setup;
};

/// These do not communicate, and throw `InputError` with the line and the key of the first fault.
Description load(const std::filesystem::path& file);
Case read_case(const Description& description);

}  // namespace bora::case_file
