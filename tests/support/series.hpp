// Reads a run's output back, through VTK's own readers.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/vec.hpp"

namespace bora::test {

struct Node {
  Vec position, velocity;
  double pressure = 0;
  int material = 0;
};

/// One entry of a .pvd file.
struct Snapshot {
  double time = 0;
  std::filesystem::path file;
  std::string real;                                   ///< "float" or "double"
  std::vector<Node> nodes;                            ///< of one piece after another, with x varying fastest
  std::map<std::string, std::vector<double>> arrays;  ///< every one, in the order of `nodes`
  std::int64_t cells = 0;  ///< the squares or cubes between nodes that ParaView draws
};

std::vector<Snapshot> read_series(const std::filesystem::path& pvd);

}  // namespace bora::test
