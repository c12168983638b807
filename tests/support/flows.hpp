// Small flows, and ways to run and compare them.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "solver/simulation.hpp"

namespace bora::test {

inline constexpr Execution in_doubles{.precision = Precision::fp64};

/// Skips the test if a GPU is asked for and there is none.
Machine machine(Device device = Device::cpu, const Communicator& communicator = Communicator::self());

/// A box of `cells` one metre apart, whose time step is one second, so that SI units are lattice units.
Setup lattice_setup(int dimensions, Index cells, double relaxation_time, std::array<bool, 3> periodic = {});

/// Collective. Velocity and pressure of every stored cell of the grid, four numbers each, on every rank.
std::vector<double> whole_flow(Simulation& simulation);

std::vector<double> flow_after(std::int64_t steps, const Setup& setup, const Machine& machine,
                               const Execution& execution);

/// The largest difference, over the largest magnitude in `expected`. NaN if either holds one.
double largest_error(const std::vector<double>& found, const std::vector<double>& expected);

/// The L2 norm of the difference in velocity, over that of `expected`.
double velocity_error(const std::vector<double>& found, const std::vector<double>& expected);

/// Collective. `velocity_error` against a field, which must be zero where there is no fluid.
double error_against(Simulation& simulation, const VectorField& exact);

/// Collective. Checks that a small box, once spoiled, is refused with a message that names the cause.
void check_refused(const std::string& cause, const std::function<void(Setup&)>& spoil,
                   const Execution& execution = {});

}  // namespace bora::test
