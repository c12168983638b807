// One of the commands within `bora`.
#pragma once

#include <functional>

#include "io/command_line.hpp"

namespace bora {

struct Command {
  CommandLine line;
  std::function<int()> run;  ///< collective, once the options are parsed; returns the exit status
};

}  // namespace bora
