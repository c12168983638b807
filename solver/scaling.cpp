#include "solver/scaling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace bora {
namespace {

/// Mach 0.17, where compressibility changes a cavity's velocities by about 0.1%.
constexpr double usual_lattice_velocity = 0.1, largest_lattice_velocity = 0.3;
/// Errors at walls grow quickly above this τ, so slow flows take a shorter time step instead.
constexpr double usual_largest_relaxation_time = 0.875;
/// Past this U Δx / ν, a flow is noise even if it stays finite.
constexpr double largest_cell_reynolds = 600;
/// Slower flows drown in the rounding of the stored velocity.
constexpr double smallest_lattice_velocity = 1e-12, smallest_16_bit_velocity = 0.01;
constexpr double largest_side = 1 << 20;

void require_positive(double value, const char* what) {
  if (!std::isfinite(value) || value <= 0) {
    throw InputError(fmt::format("{} must be a positive number, but it is {:g}.", what, value));
  }
}

double choose_lattice_velocity(const Numerics& numerics, double cell_reynolds) {
  const auto for_relaxation_time = [&](double tau) { return (tau - 0.5) * sound_speed_squared * cell_reynolds; };
  if (numerics.lattice_velocity && numerics.relaxation_time) {
    throw InputError("The lattice velocity and the relaxation time each fix the time step. Give only one.");
  }
  if (numerics.relaxation_time) {
    require_positive(*numerics.relaxation_time - 0.5, "The relaxation time less 0.5");
    return for_relaxation_time(*numerics.relaxation_time);
  }
  if (numerics.lattice_velocity) {
    require_positive(*numerics.lattice_velocity, "The lattice velocity");
    return *numerics.lattice_velocity;
  }
  return std::min(usual_lattice_velocity, for_relaxation_time(usual_largest_relaxation_time));
}

}  // namespace

Grid make_grid(const Domain& domain) {
  if (domain.dimensions != 2 && domain.dimensions != 3) {
    throw InputError(fmt::format("A domain has 2 or 3 dimensions, not {}.", domain.dimensions));
  }
  require_positive(domain.spacing, "The grid spacing (the domain's size over the resolution)");
  Grid grid{.dimensions = domain.dimensions, .origin = {}, .spacing = domain.spacing, .placement = domain.placement};
  for (int axis = 0; axis < domain.dimensions; ++axis) {
    const char name = static_cast<char>('x' + axis);
    const double length = domain.max[axis] - domain.min[axis];
    require_positive(length, fmt::format("The domain's length along {}", name).c_str());
    grid.periodic[axis] = domain.periodic[axis];
    const bool has_face_nodes = domain.placement == Placement::on_faces && !domain.periodic[axis];
    const double cells = std::round(length / domain.spacing) - (has_face_nodes ? 1 : 0);
    if (cells < 1 || cells > largest_side) {
      throw InputError(fmt::format(
          "A spacing of {:g} m gives the domain's {:g} m along {} {:g} cells, but it needs from 1 to {:.0f}. "
          "Change the resolution.",
          domain.spacing, length, name, cells, largest_side));
    }
    grid.cells[axis] = static_cast<std::int64_t>(cells);
    const bool starts_on_face = domain.placement == Placement::on_faces && domain.periodic[axis];
    grid.origin[axis] = domain.min[axis] + (starts_on_face ? 0 : grid.face_distance() * domain.spacing);
  }
  return grid;
}

Scaling choose_scaling(const Setup& setup, const Grid& grid, Precision precision) {
  require_positive(setup.scales.length, "The length scale");
  require_positive(setup.scales.velocity, "The velocity scale");
  require_positive(setup.fluid.density, "The density");
  const double reynolds = setup.scales.length * setup.scales.velocity / setup.fluid.viscosity;
  if (!std::isfinite(reynolds) || reynolds <= 0) {
    throw InputError(fmt::format("The Reynolds number must be positive and finite, but it is {:g} (viscosity {:g} m²/s).",
                                 reynolds, setup.fluid.viscosity));
  }
  if (!std::isfinite(norm(setup.fluid.acceleration))) throw InputError("The body force must be finite.");

  const double resolution = setup.scales.length / grid.spacing, cell_reynolds = reynolds / resolution;
  if (cell_reynolds > largest_cell_reynolds) {
    throw InputError(fmt::format(
        "A Reynolds number of {:g} cannot be resolved with {:g} cells across the length scale. Lower it to {:g} "
        "or less, or use at least {:g} cells.",
        reynolds, resolution, largest_cell_reynolds * resolution, std::ceil(reynolds / largest_cell_reynolds)));
  }
  const double speed = choose_lattice_velocity(setup.numerics, cell_reynolds);
  if (speed > largest_lattice_velocity) {
    throw InputError(fmt::format(
        "This time step gives a lattice velocity of {:g}, too near the speed of sound. Keep it at {} or less.", speed,
        largest_lattice_velocity));
  }
  if (speed < smallest_lattice_velocity) {
    throw InputError(fmt::format(
        "A Reynolds number of {:g} gives a lattice velocity of {:g}, which is lost in round-off. Creeping flow is "
        "the same at any Reynolds number below 0.001, so use that.",
        reynolds, speed));
  }
  if (precision == Precision::fp16 && speed < smallest_16_bit_velocity) {
    throw InputError(fmt::format("The lattice velocity is {:g}, and 16-bit storage needs at least {}. Use fp32.",
                                 speed, smallest_16_bit_velocity));
  }
  return {.units = {grid.spacing, speed * grid.spacing / setup.scales.velocity, setup.fluid.density},
          .reynolds = reynolds,
          .lattice_velocity = speed,
          .relaxation_time = 0.5 + speed / cell_reynolds / sound_speed_squared};
}

}  // namespace bora
