#include "cli/new.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cerrno>
#include <cstdio>
#include <map>
#include <memory>

#include "core/communicator.hpp"
#include "io/files.hpp"

namespace bora {

/// The files of cli/starters, by name. The build writes this function.
std::map<std::string, std::string> starters();

namespace {

std::string kinds() {
  std::vector<std::string> names;
  for (const auto& starter : starters()) names.push_back(starter.first);
  return fmt::format("{}", fmt::join(names, ", "));
}

void write_starter(const std::string& kind, const std::string& path) {
  const std::map<std::string, std::string> all = starters();
  if (!all.contains(kind))
    throw InputError(fmt::format("There is no starter \"{}\". Choose from: {}.", kind, kinds()));
  std::FILE* file = std::fopen(path.c_str(), "wx");
  if (file == nullptr && errno == EEXIST) {
    throw InputError(fmt::format("{} exists already. Name another file: bora new {} FILE", path, kind));
  }
  if (file == nullptr) throw write_error(path, errno);
  const bool is_written = std::fputs(all.at(kind).c_str(), file) >= 0;
  if (std::fclose(file) != 0 || !is_written) throw write_error(path, errno);
  fmt::print("Wrote {}. It runs as it is, with `bora run`, and its comments say what to change.\n", path);
}

}  // namespace

Command add_new(CommandLine& parent) {
  CommandLine line = parent.command("new", "write a commented case file to start from");
  const std::string usual_file = "KIND.toml";
  const auto kind = std::make_shared<std::string>(), file = std::make_shared<std::string>(usual_file);
  line.argument("KIND", *kind, "one of " + kinds());
  line.argument("FILE", *file, "the file to write; by default " + usual_file);
  const auto run = [=] {
    const Communicator world = Communicator::world();
    world.agree([&] {
      if (world.is_root()) write_starter(*kind, *file == usual_file ? *kind + ".toml" : *file);
    });
    return 0;
  };
  return {line, run};
}

}  // namespace bora
