// `bora run` and `bora check`: case files.
#pragma once

#include "cli/command.hpp"

namespace bora {

Command add_run(CommandLine& parent);
Command add_check(CommandLine& parent);

}  // namespace bora
