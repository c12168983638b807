// A temporary folder for a test's files.
#pragma once

#include <filesystem>
#include <string>

#include "core/communicator.hpp"

namespace bora::test {

/// The ranks share one folder. It is deleted at the end of the scope.
class Scratch {
 public:
  explicit Scratch(Communicator ranks = Communicator::self());
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

  /// Makes any folders that the name needs.
  void write(const std::string& name, const std::string& text) const;
  /// Empty if there is no such file.
  std::string read(const std::string& name) const;

 private:
  Communicator ranks_;
  std::filesystem::path path_;
};

}  // namespace bora::test
