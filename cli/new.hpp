// `bora new`: writes a case file to start from.
#pragma once

#include "cli/command.hpp"

namespace bora {

Command add_new(CommandLine& parent);

}  // namespace bora
