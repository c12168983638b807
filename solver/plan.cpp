#include "solver/plan.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/error.hpp"
#include "solver/footprint.hpp"
#include "solver/kernels.hpp"
#include "solver/scaling.hpp"

namespace bora {
namespace {

Lattice choose_lattice(Lattice asked, int dimensions) {
  if (asked == Lattice::automatic) return dimensions == 2 ? Lattice::d2q9 : Lattice::d3q19;
  if ((asked == Lattice::d2q9) != (dimensions == 2)) {
    throw InputError(fmt::format("The lattice {} does not suit a {}D domain.", name_of(asked), dimensions));
  }
  return asked;
}

/// Small grids are bound by the latency of their exchanges, so they take wide halos and exchange seldom.
int choose_halo_width(const Plan& plan, int steps_per_pass) {
  constexpr std::int64_t small_share = 1 << 17;
  const int ranks = plan.machine.communicator.size();
  const bool small = ranks > 1 && plan.grid().box().count() / ranks <= small_share;
  // Dither is keyed to a cell's own index, which a halo's periodic image does not have.
  if (!small || plan.execution.precision == Precision::fp16) return steps_per_pass;
  const bool flat = plan.grid().dimensions == 2;
  if (plan.machine.device == Device::cpu) return flat ? 4 : steps_per_pass;
  return flat ? 16 : 4;
}

void choose_passes(Plan& plan, const SchemeFacts& facts) {
  Execution& execution = plan.execution;
  constexpr int widest_halo = 64;
  if (execution.steps_per_pass < 0 || execution.steps_per_pass > max_steps_per_pass || execution.halo_width < 0 ||
      execution.halo_width > widest_halo || execution.buffers < 0 || execution.buffers > 2) {
    throw InputError(fmt::format("Steps per pass and buffers must be 1 or 2, and the halo width from 1 to {}.",
                                 widest_halo));
  }
  const auto most = static_cast<int>(plan.machine.communicator.reduced<std::int64_t>(facts.most_steps, Reduction::min));
  const int steps = execution.steps_per_pass > 0 ? std::min(execution.steps_per_pass, most) : most;
  if (execution.halo_width == 0) execution.halo_width = choose_halo_width(plan, steps);
  if (execution.precision == Precision::fp16) execution.halo_width = std::min(execution.halo_width, steps);
  if (execution.steps_per_pass > 0) execution.steps_per_pass = std::min(steps, execution.halo_width);
}

FluidCounter count_fluid(const Geometry& geometry) {
  if (!geometry.has_bodies()) return {};
  return [&geometry](std::span<const Box> boxes) {
    std::vector<std::int64_t> counts;
    for (const Box& box : boxes) counts.push_back(geometry.estimate_fluid(box));
    return counts;
  };
}

}  // namespace

KernelRequest Plan::kernel_request() const {
  Vec acceleration = setup.fluid.acceleration / units.acceleration();
  if (grid().dimensions == 2) acceleration.z = 0;
  return {machine.device, lattice, execution.precision, {1 / relaxation_time, acceleration},
          execution.shared_memory_limit};
}

Plan make_plan(Setup setup, Machine machine, Execution execution) {
  const Communicator communicator = machine.communicator;
  Grid grid;
  Scaling scaling;
  Surfaces surfaces;
  Lattice lattice{};
  communicator.agree([&] {
    grid = make_grid(setup.domain);
    scaling = choose_scaling(setup, grid, execution.precision);
    surfaces = assign_surfaces(setup, grid);
    lattice = choose_lattice(setup.numerics.lattice, grid.dimensions);
  });
  Plan plan{.setup = std::move(setup),
            .machine = std::move(machine),
            .execution = execution,
            .lattice = lattice,
            .units = scaling.units,
            .reynolds = scaling.reynolds,
            .mach = scaling.lattice_velocity / std::sqrt(sound_speed_squared),
            .relaxation_time = scaling.relaxation_time,
            .surfaces = surfaces.list,
            .geometry = Geometry(grid, surfaces.faces, surfaces.bodies),
            .decomposition = {},
            .notes = describe_rules(surfaces, grid)};

  SchemeFacts facts;
  communicator.agree([&] { facts = Kernels::create(plan.kernel_request())->facts(); });
  choose_passes(plan, facts);
  refuse_hopeless_grid(plan, facts);
  plan.decomposition = decompose(grid, communicator.size(), execution.blocks, count_fluid(plan.geometry));
  fit_in_memory(plan, facts);
  return plan;
}

}  // namespace bora
