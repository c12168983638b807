#include "solver/well_posed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace bora {
namespace {

/// Fluid with no pressure opening cannot take in more than it lets out.
void require_way_out(const std::vector<Surface>& surfaces, const Component& component, bool has_outlets) {
  std::vector<double> net;
  double gross = 0, largest = 0;
  const Surface* source = nullptr;
  for (const Surface& surface : surfaces) {
    if (!component.materials[surface.material]) continue;
    if (surface.sets_pressure()) return;
    const SurfaceFacts& facts = surface.facts;
    net.resize(std::max(net.size(), facts.inflows.size()));
    gross += facts.peak_speed * facts.area;
    for (std::size_t n = 0; n < facts.inflows.size(); ++n) {
      net[n] += facts.inflows[n];
      if (std::abs(facts.inflows[n]) <= largest) continue;
      largest = std::abs(facts.inflows[n]);
      source = &surface;
    }
  }
  const auto worst = std::ranges::max_element(net, {}, [](double value) { return std::abs(value); });
  // The grid's own error in a flow rate is below this.
  if (source == nullptr || std::abs(*worst) <= (source->is_wall() ? 0.01 : 0.002) * gross) return;
  const char* remedy = source->is_wall()
                           ? "A wall must move along itself; otherwise make it an inlet, and add an outlet"
                       : has_outlets ? "No outlet connects to it. Check the geometry, or refine the grid"
                                     : "Add a pressure outlet, or make the flow rates add up to zero";
  throw InputError(fmt::format("\"{}\" drives a net flow of {:g} m³/s into fluid that has no way out. {}.",
                               source->name, *worst, remedy));
}

void require_sound_shares(const std::vector<Surface>& surfaces) {
  double shares = 0;
  for (const Surface& surface : surfaces) {
    if (const auto* split = std::get_if<FlowSplit>(&surface.condition)) shares += split->share;
  }
  if (shares == 0) return;
  if (std::ranges::none_of(surfaces, &Surface::is<Inlet>)) {
    throw InputError(
        "Flow-split outlets share what the inlets bring, so they need a velocity or flow-rate inlet.");
  }
  const bool has_rest = std::ranges::any_of(surfaces, &Surface::is<Pressure>);
  if (has_rest ? shares < 1 - 1e-6 : std::abs(shares - 1) <= 0.011) return;
  throw InputError(fmt::format("The shares of the flow-split outlets add up to {:g}. They must add up to {}.",
                               shares,
                               has_rest ? "less than 1, to leave a flow for the pressure outlets"
                                        : "1, or leave the rest to a pressure outlet"));
}

/// A share is one of all the inflow, which only fluid that is all in one piece can deliver.
void require_connected_shares(const std::vector<Surface>& surfaces,
                              const std::vector<Component>& components) {
  for (const Surface& split : surfaces) {
    for (const Surface& other : surfaces) {
      if (!split.is<FlowSplit>() || other.is_wall()) continue;
      const auto joins = [&](const Component& it) {
        return it.materials[split.material] && it.materials[other.material];
      };
      if (std::ranges::any_of(components, joins)) continue;
      throw InputError(fmt::format(
          "No fluid joins the flow-split outlet \"{}\" to \"{}\". Check the geometry, or refine the grid.",
          split.name, other.name));
    }
  }
}

}  // namespace

void require_well_posed(const std::vector<Surface>& surfaces, const std::vector<Component>& components) {
  require_sound_shares(surfaces);
  require_connected_shares(surfaces, components);
  const bool has_outlets = std::ranges::any_of(surfaces, &Surface::sets_pressure);
  std::bitset<256> served;
  for (const Component& component : components) {
    // A surface's flow is known only as a whole, so it counts for the largest piece of fluid that it touches.
    Component first = component;
    for (const Surface& surface : surfaces) {
      if (!surface.sets_pressure() && served[surface.material]) first.materials.reset(surface.material);
    }
    served |= component.materials;
    require_way_out(surfaces, first, has_outlets);
  }
}

}  // namespace bora
