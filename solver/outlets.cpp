#include "solver/outlets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace bora {
namespace {

/// A change of density is taken to hold back this many times the flow that it really does. At 1, the coupling
/// would answer a sound wave in one interval, and its delay would amplify the shortest waves.
constexpr double caution = 3;
/// The density at an opening follows its target about this many steps late.
constexpr double rule_delay = 1.5;

}  // namespace

Outlets::Outlets(const Plan& plan) : plan_(plan) {
  const Units& units = plan.units;
  const double resistance_unit = units.density_pressure() / plan.flow_unit();
  const double interval = static_cast<double>(plan.pace.coupling_steps) * units.time;
  double area = 0, shares = 0, constant_area = 0;
  for (const Surface& surface : plan.surfaces) {
    if (!surface.sets_pressure()) continue;
    const double cells = surface.facts.area / plan.cell_area();
    Outlet& outlet = outlets_.emplace_back(Outlet{&surface, cells * std::sqrt(sound_speed_squared)});
    OutletState& initial = state.outlets.emplace_back();
    area += cells;
    admittance_ += outlet.admittance;
    const auto* opening = std::get_if<Pressure>(&surface.condition);
    if (opening == nullptr) {
      shares += outlet.share = std::get<FlowSplit>(surface.condition).share;
      continue;
    }
    only_splits_ = false;
    const double decay_time = opening->distal_resistance * opening->compliance;
    outlet.retention = decay_time > 0 ? std::exp(-interval / decay_time) : 0;
    outlet.distal_resistance = opening->distal_resistance / resistance_unit;
    outlet.resistance =
        opening->resistance / resistance_unit + (1 - outlet.retention) * outlet.distal_resistance;
    initial.stored = opening->stored_pressure / units.density_pressure();
    start_ += cells * (opening->pressure(0) / units.density_pressure() + initial.stored);
    constant_area += cells;
  }
  if (outlets_.empty()) return;
  start_ = only_splits_ ? 0 : start_ / constant_area;
  state.gauge = {start_, start_};
  for (Outlet& outlet : outlets_) outlet.share /= only_splits_ ? shares : 1;
  // Behind a narrow outlet, a large volume rings as a Helmholtz resonator, which less than this damps
  // fastest.
  const auto volume = static_cast<double>(plan.report.fluid_cells);
  absorption_ = std::min(1.0, 2 * std::sqrt(plan.pace.length * area / volume));
}

double Outlets::part(std::int64_t step) const {
  return outlets_.empty() ? 0 : static_cast<double>(step - state.step) / plan_.pace.coupling_steps;
}

double Outlets::downstream(const Outlet& outlet, double step) const {
  const Signal& signal = std::get<Pressure>(outlet.surface->condition).pressure;
  const double time = step * plan_.units.time;
  const double value = signal(time) / plan_.units.density_pressure();
  if (!std::isfinite(value)) {
    throw InputError(
        fmt::format("The pressure of \"{}\" is not finite at t = {:g} s.", outlet.surface->name, time));
  }
  const bool ramps = signal.is_constant() && outlet.resistance == 0;
  return ramps ? start_ + plan_.pace.ramp(step) * (value - start_) : value;
}

// The unknown is the gauge or, if no outlet fixes that, the flow that the splits share. To anything faster
// than `settled`, an outlet with a resistance or a share yields as an endless pipe would, so nothing rings
// behind it.
Outlets::Line Outlets::next_excess(std::size_t number, double outflow, double inflow) const {
  const Outlet& outlet = outlets_[number];
  const OutletState& now = state.outlets[number];
  const double stiffness = (caution + 1) * outlet.admittance;
  // The model must carry `spare - stiffness * excess`.
  const double spare = outflow + outlet.admittance * (caution * now.excess.to + state.level + now.settled);
  if (outlet.share > 0) {
    return only_splits_ ? Line{spare / stiffness, -outlet.share / stiffness}
                        : Line{(spare - outlet.share * inflow) / stiffness, 0};
  }
  const double behind = downstream(outlet, static_cast<double>(state.step + plan_.pace.coupling_steps)) +
                        outlet.retention * now.stored;
  const double slope = -1 / (1 + outlet.resistance * stiffness);
  return {-slope * (behind + outlet.resistance * spare), slope};
}

void Outlets::couple(std::int64_t step, std::span<const double> outflows) {
  double net = 0, inflow = 0;
  for (const Surface& surface : plan_.surfaces) {
    if (!surface.is_wall()) net += outflows[surface.material];
    if (surface.is<Inlet>()) inflow -= outflows[surface.material];
  }
  const double round_trips =
      plan_.pace.coupling_steps * std::sqrt(sound_speed_squared) / (2 * plan_.pace.length);
  for (std::size_t n = 0; step > 0 && n < size(); ++n) {
    const Outlet& outlet = outlets_[n];
    OutletState& now = state.outlets[n];
    now.settled += round_trips * (now.excess.to - state.level - now.settled);
    now.stored += (1 - outlet.retention) * (outlet.distal_resistance * outflows[material(n)] - now.stored);
  }
  state.step = step;
  state.level += (absorption_ * net / admittance_ - state.level) / (caution + 1);

  std::vector<Line> lines;
  Line mean{0, 0};
  for (std::size_t n = 0; n < size(); ++n) {
    lines.push_back(next_excess(n, outflows[material(n)], inflow));
    mean.offset += outlets_[n].admittance / admittance_ * lines[n].offset;
    mean.slope += outlets_[n].admittance / admittance_ * lines[n].slope;
  }
  const double unknown = (state.level - mean.offset) / mean.slope;
  for (std::size_t n = 0; n < size(); ++n) {
    Glide& excess = state.outlets[n].excess;
    excess = {excess.to, lines[n].offset + lines[n].slope * unknown};
  }
  state.gauge = {state.gauge.to, only_splits_ ? -state.level : unknown};
}

void Outlets::record(Recorder& recorder) {
  recorder.numbers("outlets", [&](auto&& visit) {
    visit(state.step, state.gauge.from, state.gauge.to, state.level);
    for (OutletState& it : state.outlets) visit(it.excess.from, it.excess.to, it.settled, it.stored);
  });
}

double Outlets::excess(std::size_t number, std::int64_t step) const {
  const Outlet& outlet = outlets_[number];
  if (outlet.share > 0 || outlet.resistance > 0) return state.outlets[number].excess.at(part(step));
  return downstream(outlet, static_cast<double>(step) + rule_delay) - gauge(step);
}

}  // namespace bora
