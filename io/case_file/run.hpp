// Runs a description, for the `bora` command and for Python alike.
#pragma once

#include <string>

#include "io/case_file/case.hpp"
#include "io/run.hpp"

namespace bora::case_file {

/// Collective. With no output folder in the options, the case's name chooses one. Returns that folder.
std::string run(const Description& description, RunOptions options, const Hooks& hooks = {});

}  // namespace bora::case_file
