#include "cli/run.hpp"

#include <fmt/format.h>

#include <memory>

#include "io/case_file/run.hpp"
#include "io/case_file/toml.hpp"

namespace bora {
namespace {

struct Request {
  std::string file;
  std::vector<std::string> settings;
  RunOptions options;
};

Command add_command(CommandLine line, bool only_check) {
  const auto request = std::make_shared<Request>();
  request->options.only_check = only_check;
  request->options.checkpoints.possible = !only_check;
  line.argument("FILE", request->file, "the case, in TOML");
  line.option("set", request->settings, "KEY=VALUE, in place of the file's value; may be repeated");
  request->options.add_to(line);
  const auto run = [request] {
    case_file::Description description;
    Communicator::world().agree([&] {
      description = case_file::load(request->file);
      for (const std::string& setting : request->settings)
        case_file::apply_setting(description.values, setting);
    });
    if (Communicator::world().is_root()) {
      for (const std::string& setting : request->settings) fmt::print("Set {}\n", setting);
    }
    case_file::run(description, request->options);
    return 0;
  };
  return {line, run};
}

}  // namespace

Command add_run(CommandLine& parent) { return add_command(parent.command("run", "run a case file"), false); }

Command add_check(CommandLine& parent) {
  return add_command(parent.command("check", "build a case file's geometry and describe it, without running"),
                     true);
}

}  // namespace bora
