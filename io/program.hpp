// A case's `main`: options in, a run, and an exit status out.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "io/options.hpp"
#include "io/run.hpp"

namespace bora {

class Program {
 public:
  /// `name` also names the default output folder and the ParaView file.
  Program(std::string name, const std::string& description);
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  /// Adds `--name`, of any type that `CommandLine::option` takes. The reference has the user's value by the
  /// time that `run` asks for the set-up.
  template <class T, class... Limits>
  const T& option(const std::string& name, T preset, const std::string& help, Limits... range) {
    const auto value = std::make_shared<T>(std::move(preset));
    values_.push_back(value);
    command_line_.option(name, *value, help, range...);
    return *value;
  }

  CommandLine& command_line() { return command_line_; }
  /// The common options. What is set before `run` is their default.
  RunOptions& options() { return options_; }

  void while_running(Hooks::Observer observer) { hooks_.observer = std::move(observer); }
  void at_end(Hooks::Measurement measurement) { hooks_.measurement = std::move(measurement); }

  /// Returns the exit status. Errors become one message.
  int run(int argc, char** argv, const std::function<Setup()>& make_setup);

 private:
  std::string name_;
  CommandLine command_line_;
  RunOptions options_;
  Hooks hooks_;
  std::vector<std::shared_ptr<void>> values_;
};

/// Starts MPI, parses the options, and runs `body` unless the user asked for the help. Returns the exit
/// status.
int run_command(int argc, char** argv, CommandLine& command_line, const std::function<int()>& body);

}  // namespace bora
