#include "io/checkpoint_setup.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "solver/model_choice.hpp"

namespace bora {
namespace {

using Numbers = std::vector<double>;

template <class T>
Numbers numbers(Vec3<T> vector, const Grid& grid) {
  const Vec real = cast<double>(vector);
  Numbers list{real.x, real.y, real.z};
  list.resize(grid.dimensions);
  return list;
}

/// What drives a surface, at one place and time. The velocity scale keeps the rounding of a zero from
/// counting.
Numbers values_of(const Surface& surface, const Plan& plan) {
  const Scales& scales = plan.setup.scales;
  const double time = scales.length / scales.velocity;
  if (const Velocity* velocity = surface.velocity()) {
    const Vec off_centre = plan.grid().spacing * Vec{0.1, 0.2, plan.grid().dimensions == 3 ? 0.3 : 0};
    const Vec value = (*velocity)(surface.facts.centre + off_centre, time);
    return {value.x, value.y, value.z, scales.velocity};
  }
  if (const auto* split = std::get_if<FlowSplit>(&surface.condition)) return {split->share};
  const auto* opening = std::get_if<Pressure>(&surface.condition);
  if (opening == nullptr) return {};
  // As pressures and a time, since resistances in SI can dwarf the rest.
  const double flow = scales.velocity * surface.facts.area;
  return {opening->pressure(time), opening->resistance * flow, opening->distal_resistance * flow,
          opening->distal_resistance * opening->compliance};
}

bool same(const Hdf5File::Attribute& one, const Hdf5File::Attribute& other) {
  const auto *a = std::get_if<Numbers>(&one), *b = std::get_if<Numbers>(&other);
  if (!a || !b) return one == other;
  double scale = 0;
  for (const double value : *a) scale = std::max(scale, std::abs(value));
  return std::ranges::equal(*a, *b, [&](double x, double y) { return !(std::abs(x - y) > 1e-10 * scale); });
}

std::string shown(const SetupFacts& facts, const std::string& name) {
  if (!facts.contains(name)) return "not set";
  const Hdf5File::Attribute& value = facts.at(name);
  if (const auto* text = std::get_if<std::string>(&value)) return '"' + *text + '"';
  if (const auto* reals = std::get_if<Numbers>(&value)) return fmt::format("{:.11g}", fmt::join(*reals, " "));
  return fmt::format("{}", fmt::join(std::get<std::vector<std::int64_t>>(value), " "));
}

}  // namespace

SetupFacts facts_of(const Plan& plan) {
  const Grid& grid = plan.grid();
  const Setup& setup = plan.setup;
  Numbers bounds = numbers(grid.position(grid.nodes().min), grid);
  for (const double end : numbers(grid.position(grid.nodes().max - grid.margin(1)), grid))
    bounds.push_back(end);
  SetupFacts facts{
      {"cells", numbers(grid.cells, grid)},
      {"spacing", Numbers{grid.spacing}},
      {"bounds", bounds},
      {"periodic", numbers(Vec3<int>{grid.periodic[0], grid.periodic[1], grid.periodic[2]}, grid)},
      {"lattice", name_of(plan.lattice)},
      {"time_step", Numbers{plan.units.time}},
      {"viscosity", Numbers{setup.fluid.viscosity}},
      {"density", Numbers{setup.fluid.density}},
      {"velocity_scale", Numbers{setup.scales.velocity}},
      {"acceleration", numbers(setup.fluid.acceleration, grid)}};
  for (const Surface& surface : plan.surfaces) {
    const std::string name = fmt::format("material_{}", surface.material);
    facts[name] = surface.is<Wall>()        ? "wall"
                  : surface.is<Slip>()      ? "slip"
                  : surface.sets_pressure() ? "outlet"
                                            : "inlet";
    if (const Numbers values = values_of(surface, plan); !values.empty()) facts[name + "_values"] = values;
  }
  for (auto& [name, values] : model_facts(plan)) facts[name] = std::move(values);
  return facts;
}

std::string mismatch(const SetupFacts& stored, const SetupFacts& current) {
  // Causes come before what follows from them, such as the time step.
  std::vector<std::string> names{"cells", "spacing", "viscosity", "velocity_scale"};
  for (const SetupFacts* facts : {&stored, &current}) {
    for (const auto& [name, value] : *facts) names.push_back(name);
  }
  for (const std::string& name : names) {
    if (stored.contains(name) && current.contains(name) && same(stored.at(name), current.at(name))) continue;
    return fmt::format("{} is {} there, and {} here", name, shown(stored, name), shown(current, name));
  }
  return {};
}

}  // namespace bora
