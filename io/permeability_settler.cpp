#include "io/permeability_settler.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "geometry/region.hpp"

namespace bora {
namespace {

/// An open sample starts with a fluid this much thicker, for this many jumps. It takes shape that much
/// sooner, and all that is then wrong is where the walls seem to lie.
constexpr double thickening = 4;
constexpr std::size_t thick_jumps = 5;

/// Whole batches of steps, which a GPU replays fastest.
std::int64_t interval_near(double steps) { return steps < 48 ? 32 : 64 * std::llround(steps / 64); }

/// Half the longest wave of pressure that the sample holds, in cells.
double half_wave(const Grid& grid) {
  double longest = 0;
  for (int axis = 0; axis < grid.dimensions; ++axis)
    longest = std::max(longest, static_cast<double>(grid.cells[axis]) / (grid.periodic[axis] ? 2 : 1));
  return longest;
}

/// Over a third of its period, sound hardly shows in the balance of energy. Shorter intervals would pump it
/// up.
std::int64_t velocity_interval(const Grid& grid) { return interval_near(1.2 * half_wave(grid)); }

double lattice_viscosity_of(const Plan& plan) { return plan.setup.fluid.viscosity / plan.units.viscosity(); }

}  // namespace

double permeability_of(Simulation& simulation, int axis) {
  const Plan& plan = simulation.plan();
  const Fluid& fluid = plan.setup.fluid;
  if (fluid.acceleration[axis] == 0) return 0;
  const double share =
      static_cast<double>(simulation.fluid_cells()) / static_cast<double>(plan.grid().box().count());
  return fluid.viscosity * share * simulation.diagnostics().mean_velocity[axis] / fluid.acceleration[axis];
}

PermeabilitySettler::Reading PermeabilitySettler::read(Simulation& simulation) const {
  const Plan& plan = simulation.plan();
  const Diagnostics flow = simulation.diagnostics();
  const double unit = plan.setup.fluid.acceleration[axis_] * plan.units.time;
  return {simulation.step(), flow.mean_velocity[axis_] / unit, flow.kinetic_energy / (unit * unit)};
}

// Errors fall no slower than t^-1.5, and then the change over the last third of a run is about what is left.
double PermeabilitySettler::recent_change() const {
  constexpr std::ptrdiff_t fewest = 3, plenty = 24;
  constexpr double unknown = std::numeric_limits<double>::infinity();
  const Reading& now = readings_.back();
  if (is_thick_ || std::ssize(readings_) < fewest || !(now.speed > 0)) return unknown;
  auto first = readings_.end() - fewest;
  while (first != readings_.begin() && 3 * first->step > 2 * now.step) --first;
  // After a restart, the readings cover less than that third.
  const double stretch = static_cast<double>(now.step) / static_cast<double>(3 * (now.step - first->step));
  if (stretch > 1 && std::ssize(readings_) < plenty) return unknown;
  const auto [low, high] = std::ranges::minmax_element(first, readings_.end(), {}, &Reading::speed);
  // The pressure's jumps overshoot, and a swing changes least just where it is widest.
  const auto is_inner = [&](auto reading) { return reading != first && reading + 1 != readings_.end(); };
  const double caution = pressure_jumps_ > 0 && (is_inner(low) || is_inner(high)) ? 2 : 1;
  return std::max(stretch, caution) * (high->speed - low->speed) / now.speed;
}

Settling PermeabilitySettler::operator()(Simulation& simulation) {
  if (simulation.plan().setup.fluid.acceleration[axis_] == 0) return last_ = {0, true, never};
  readings_.push_back(read(simulation));
  last_.unsteadiness = recent_change();
  last_.is_settled = last_.unsteadiness < tolerance_;
  // The state that was judged is the one to report.
  if (!last_.is_settled) interval_ = interval_ == 0 ? start(simulation) : jump(simulation);
  last_.next_step = simulation.step() + interval_;
  return last_;
}

std::int64_t PermeabilitySettler::start(Simulation& simulation) {
  const Plan& plan = simulation.plan();
  const Stop& stop = plan.setup.stop;
  const std::int64_t interval = velocity_interval(plan.grid());
  const bool is_open =
      pore_size_ * pore_size_ / lattice_viscosity_of(plan) > static_cast<double>(2 * interval);
  const bool has_time = !stop.time && stop.steps.value_or(never) > 2 * std::int64_t{thick_jumps} * interval;
  // Only half-way walls are known to be stable at any viscosity.
  is_thick_ = is_open && has_time && simulation.step() == 0 && plan.setup.bodies.front().region->is_voxels();
  if (is_thick_) simulation.thicken(thickening);
  after_jump_ = readings_.back();
  simulation.jump(1, 0);
  return std::min<std::int64_t>(64, interval);
}

std::int64_t PermeabilitySettler::jump(Simulation& simulation) {
  const Plan& plan = simulation.plan();
  const Reading& now = readings_.back();
  if (is_thick_ || !(now.speed > 0)) return jump_velocity(simulation, -0.5);
  // The steps in which the flow follows the pressure: on average, and in the larger pores.
  const double lag = 2 * now.energy / now.speed,
               longest_lag = 10 * pore_size_ * pore_size_ / lattice_viscosity_of(plan);
  pressure_interval_ = std::max(pressure_interval_, interval_near(std::max(4 * lag, longest_lag)));
  // Darcy's law makes the pressure diffuse, with c² times the speed for each unit of force.
  const double slowest_rate =
      sound_speed_squared * now.speed * std::pow(std::numbers::pi / half_wave(plan.grid()), 2);
  if (slowest_rate * static_cast<double>(pressure_interval_) < 0.5)
    return jump_pressure(simulation, slowest_rate);
  // Where the pressure rings instead, taking back half of each change damps it.
  return jump_velocity(simulation, 4 * slowest_rate * lag > 1 ? -0.5 : 0);
}

// The force's work goes into friction and kinetic energy. The factor makes friction take all of it.
std::int64_t PermeabilitySettler::jump_velocity(Simulation& simulation, double momentum) {
  const Reading now = readings_.back();
  const double work =
      0.5 * (now.speed + after_jump_.speed) * static_cast<double>(now.step - after_jump_.step);
  const double friction = work - (now.energy - after_jump_.energy);
  double factor = work > 0 ? 1 / std::clamp(friction / work, 1.0 / 3, 2.0) : 1;
  if (is_thick_ && readings_.size() > thick_jumps) {
    is_thick_ = false;
    simulation.thicken(1);
    factor *= thickening;
    readings_.clear();
  }
  simulation.jump(factor, momentum);
  after_jump_ = {now.step, factor * now.speed, factor * factor * now.energy};
  pressure_jumps_ = 0;
  return velocity_interval(simulation.plan().grid());
}

// Nesterov's accelerated descent (Su, Boyd and Candès 2016, arXiv:1503.01243), with the steps between two
// jumps as one of its iterations. It needs the square root of as many as plain diffusion does.
std::int64_t PermeabilitySettler::jump_pressure(Simulation& simulation, double slowest_rate) {
  // Dead ends and detours make the slowest mode about four times slower than in a uniform sample.
  const double root = 0.5 * std::sqrt(slowest_rate * static_cast<double>(pressure_interval_));
  const double momentum = std::min(pressure_jumps_ / (pressure_jumps_ + 3.0), (1 - root) / (1 + root));
  const double change = simulation.jump(1, momentum);
  after_jump_ = readings_.back();
  if (++pressure_jumps_ <= 2) {
    first_pressure_change_ = least_pressure_change_ = change;
  } else if (change > 1.5 * least_pressure_change_) {
    // After an overshoot, starting afresh is enough. But pores whose flow lags by more than the interval
    // swing ever wider.
    if (change > first_pressure_change_) pressure_interval_ *= 2;
    pressure_jumps_ = 1;
  }
  least_pressure_change_ = std::min(least_pressure_change_, change);
  return pressure_interval_;
}

}  // namespace bora
