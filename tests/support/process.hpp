// Runs a program as a user would, and collects what it prints.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace bora::test {

struct Command {
  std::vector<std::string> arguments;    ///< the first is the program: a path, or a name to find on PATH
  int ranks = 0;                         ///< to start with the build's mpirun; 0 for no launcher
  std::vector<std::string> variables{};  ///< "NAME=value", added to the environment
  std::filesystem::path folder{};        ///< to run in; the current one if empty
  double timeout = 60;                   ///< s
};

struct Finished {
  int status = 0;  ///< 128 + n if signal n ended it, as in a shell
  bool timed_out = false;
  std::string out, err;
};

/// Skips the test if it needs ranks and the build has no MPI. Not for tests that are themselves under mpirun.
Finished run(const Command& command);

/// The path of one of the programs that the build makes.
std::string program(const std::string& name);

/// A job that a test watches from outside, since it ends its process. Define one at namespace scope.
class Scenario {
 public:
  Scenario(const char* name, void (*body)()) noexcept;
  /// The arguments that make this test program play the scenario in place of its tests.
  std::vector<std::string> arguments() const;

 private:
  const char* name_;
};

/// For `main`. Returns the exit status.
int play(const std::string& scenario);

/// How often `part` occurs in `text`.
int occurrences(const std::string& text, const std::string& part);

}  // namespace bora::test
