#include "io/program.hpp"

#include <cstdio>

#include "core/error.hpp"
#include "io/files.hpp"

namespace bora {

Program::Program(std::string name, const std::string& description)
    : name_(std::move(name)), command_line_(name_, description) {
  options_.output = "output/" + file_name_for(name_);
}

int Program::run(int argc, char** argv, const std::function<Setup()>& make_setup) {
  options_.add_to(command_line_);
  return run_command(argc, argv, command_line_, [&] {
    Setup setup = make_setup();  // first, since it may change the options
    run_case(name_, std::move(setup), options_, hooks_);
    return static_cast<int>(ExitStatus::finished);
  });
}

int run_command(int argc, char** argv, CommandLine& command_line, const std::function<int()>& body) {
  return run_job(argc, argv, [&] {
    const Communicator world = Communicator::world();
    std::optional<std::string> help;
    world.agree([&] { help = command_line.parse(argc, argv); });
    if (!help) return body();
    if (world.is_root()) std::fputs(help->c_str(), stdout);
    return static_cast<int>(ExitStatus::finished);
  });
}

}  // namespace bora
