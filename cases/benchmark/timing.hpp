// Turns a case into a benchmark.
#pragma once

#include <functional>

#include "io/program.hpp"

namespace bora {

/// As `Program::run`, but the run lasts `--seconds`, takes the options for tuning, writes fields only if they
/// are given a schedule, and ends with its speed, memory and energy.
int run_timed(Program& program, int argc, char** argv, const std::function<Setup()>& make_setup);

}  // namespace bora
