#include "io/checkpoint_setup.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "solver/model_choice.hpp"
#include "solver/rheology.hpp"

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

/// Where a surface's formulas are sampled: off its lines of symmetry, and snapped to the grid, so that the
/// place does not follow small changes in how links are cut.
Vec sampled_place(const Bounds& bounds, const Grid& grid) {
  Vec place = grid.origin;
  for (int axis = 0; axis < grid.dimensions && !bounds.empty(); ++axis) {
    const double half_cells = 2 * (bounds.centre()[axis] - grid.origin[axis]) / grid.spacing;
    place[axis] += grid.spacing * (std::floor(half_cells + 0.4) / 2 + 0.1 * (axis + 1));
  }
  return place;
}

/// `surface` is as the set-up gave it. What a plan derives from that may change between releases.
void add_surface_facts(const Surface& surface, const Plan& plan, SetupFacts& facts) {
  constexpr double no_round_phase = 0.618;
  const double time = no_round_phase * plan.setup.scales.length / plan.setup.scales.velocity;
  const Vec place = sampled_place(plan.report.surfaces.at(surface.material).bounds, plan.grid());
  const std::string name = fmt::format("material_{}", surface.material);
  const auto add = [&](const char* what, double value) {
    if (value != 0) facts[name + "_" + what] = Numbers{value};
  };
  facts[name] = surface.is<Wall>()        ? "wall"
                : surface.is_odd_mirror() ? "antisymmetry"
                : surface.is<Slip>()      ? "slip"
                : surface.sets_pressure() ? "outlet"
                                          : "inlet";
  if (const Velocity* velocity = surface.velocity())
    facts[name + "_velocity"] = numbers((*velocity)(place, time), plan.grid());
  if (const auto* flow = std::get_if<FlowRate>(&surface.condition)) {
    add("flow_rate", flow->rate(time));
    facts[name + "_profile"] = flow->profile == Profile::uniform ? "uniform" : "parabolic";
  }
  if (const auto* split = std::get_if<FlowSplit>(&surface.condition)) add("share", split->share);
  if (const auto* opening = std::get_if<Pressure>(&surface.condition)) {
    add("pressure", opening->pressure(time));
    add("resistance", opening->resistance);
    add("compliance", opening->compliance);
    add("distal_resistance", opening->distal_resistance);
  }
  if (const auto& eddies = surface.turbulence) {
    add("turbulence_intensity", eddies->intensity);
    add("turbulence_length", eddies->length);
    add("turbulence_seed", eddies->seed);
  }
  if (surface.thermal.temperature) facts[name + "_temperature"] = Numbers{surface.thermal.temperature(place)};
  if (surface.thermal.flux) add("heat_flux", surface.thermal.flux(place));
  if (surface.reports_force) facts[name + "_force"] = "measured";
  add("reference_area", surface.reference_area.value_or(0));
}

/// A restart carries their histories and means on, so they must keep their meaning.
void add_measurement_facts(const Setup& setup, const Grid& grid, SetupFacts& facts) {
  if (setup.forces.drag) facts["forces_drag"] = numbers(*setup.forces.drag, grid);
  if (setup.forces.lift) facts["forces_lift"] = numbers(*setup.forces.lift, grid);
  if (setup.forces.centre) facts["forces_centre"] = numbers(*setup.forces.centre, grid);
  if (!setup.wall_shear) return;
  facts["wall_shear"] = "measured";
  if (setup.wall_shear->cycle) facts["wall_shear_cycle"] = Numbers{*setup.wall_shear->cycle};
}

/// Porous zones and heat sources are compared cell by cell instead, as fixed fields.
void add_model_facts(const Plan& plan, SetupFacts& facts) {
  const Setup& setup = plan.setup;
  const bool has_eddies = setup.turbulence.model != TurbulenceModel::none;
  if (has_eddies) {
    facts["turbulence"] = name_of(setup.turbulence.model);
    facts["turbulence_constant"] = Numbers{constant_of(setup.turbulence)};
  }
  if (const CollisionModel& it = setup.collision; kernel_model(setup) == KernelModel::populations) {
    facts["collision"] = name_of(it.kind);
    if (it.kind == Collision::trt) facts["collision_magic"] = Numbers{it.magic};
    if (it.kind == Collision::mrt)
      facts["collision_rates"] = Numbers{it.rates.bulk, it.rates.third_order, it.rates.fourth_order};
  }
  if (const auto& rheology = setup.fluid.rheology) {
    Numbers viscosities;
    for (const double share : {0.01, 1.0, 100.0})
      viscosities.push_back(viscosity_at(*rheology, share * setup.scales.velocity / setup.scales.length));
    facts["rheology"] = viscosities;
  }
  if (!setup.porous_zones.empty())
    facts["porous_zones"] = Numbers{static_cast<double>(setup.porous_zones.size())};
  if (const auto& heat = setup.heat) {
    facts["heat_diffusivity"] = Numbers{heat->diffusivity};
    facts["heat_capacity"] = Numbers{heat->capacity};
    facts["heat_reference"] = Numbers{heat->reference};
    facts["heat_buoyancy"] = numbers(heat->expansion * heat->gravity, plan.grid());
    if (has_eddies) facts["turbulence_prandtl"] = Numbers{setup.turbulence.prandtl};
  }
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
  for (const Surface& surface : assign_surfaces(setup, grid).list) add_surface_facts(surface, plan, facts);
  add_model_facts(plan, facts);
  add_measurement_facts(setup, grid, facts);
  return facts;
}

std::string mismatch(const SetupFacts& stored, const SetupFacts& current) {
  // Causes come before what follows from them, such as the time step.
  std::vector<std::string> names{"cells", "spacing", "viscosity", "velocity_scale"};
  for (const SetupFacts* facts : {&stored, &current}) {
    for (const auto& [name, value] : *facts) names.push_back(name);
  }
  std::ranges::stable_partition(names, [](const std::string& name) { return name != "time_step"; });
  for (const std::string& name : names) {
    if (stored.contains(name) && current.contains(name) && same(stored.at(name), current.at(name))) continue;
    return fmt::format("{} is {} there, and {} here", name, shown(stored, name), shown(current, name));
  }
  return {};
}

}  // namespace bora
