// Errors, and the exit status that each one ends a program with.
#pragma once

#include <stdexcept>
#include <string>

namespace bora {

enum class ExitStatus { finished = 0, bad_input = 2, diverged = 3, machine_fault = 4, stopped_early = 5 };

/// The message names the cause and, where there is one, the remedy.
class Error : public std::runtime_error {
 public:
  Error(ExitStatus status, const std::string& message) : std::runtime_error(message), status_(status) {}
  ExitStatus status() const { return status_; }

 private:
  ExitStatus status_;
};

/// Something that the user asked for cannot work.
struct InputError : Error {
  explicit InputError(const std::string& message) : Error(ExitStatus::bad_input, message) {}
};

/// The flow has left the range in which the method holds.
struct DivergenceError : Error {
  explicit DivergenceError(const std::string& message) : Error(ExitStatus::diverged, message) {}
};

/// A fault of the machine, MPI or the disk.
struct MachineError : Error {
  explicit MachineError(const std::string& message) : Error(ExitStatus::machine_fault, message) {}
};

}  // namespace bora
