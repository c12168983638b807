// Runs the shipped programs as a user would.
#pragma once

#include <nlohmann/json.hpp>
#include <sstream>

#include "tests/catch.hpp"
#include "tests/support/process.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/series.hpp"

namespace bora::test {

/// One case, run in a folder of its own.
struct User {
  std::string name;
  Scratch home{};

  /// A `script` for bash gets the whole command as "$@".
  Finished attempt(const std::string& options, int ranks = 0, const std::string& script = "") const {
    Command command{{program(name), "--device", "cpu"}, ranks, {"OMP_NUM_THREADS=1"}, home.path(), 300};
    if (!script.empty()) command.arguments.insert(command.arguments.begin(), {"bash", "-c", script, "bash"});
    std::istringstream words(options);
    for (std::string word; words >> word;) command.arguments.push_back(word);
    return test::run(command);
  }

  std::string run(const std::string& options, int ranks = 0) const {
    const Finished finished = attempt(options, ranks);
    INFO(finished.out << finished.err);
    REQUIRE(finished.status == 0);
    return finished.out;
  }

  nlohmann::json summary(const std::string& folder = ".") const {
    return nlohmann::json::parse(home.read("output/" + name + "/" + folder + "/summary.json"));
  }
  std::vector<Snapshot> series(const std::string& folder = ".") const {
    return read_series(home / "output" / name / folder / (name + ".pvd"));
  }
  Snapshot last(const std::string& folder = ".") const { return series(folder).back(); }
};

}  // namespace bora::test
