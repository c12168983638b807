#include "solver/seepage.hpp"

#include <algorithm>

#include "geometry/region.hpp"

namespace bora {

Seepage::Seepage(const Plan& plan) {
  const auto vessel = std::ranges::find(plan.setup.bodies, Inside::fluid, &Body::inside);
  if (vessel == plan.setup.bodies.end() || vessel->region->is_voxels()) return;
  if (std::ranges::none_of(plan.surfaces, &Surface::sets_pressure)) return;
  for (const Surface& surface : plan.surfaces) {
    const auto links = static_cast<double>(plan.report.surfaces.at(surface.material).links);
    const auto* wall = std::get_if<Wall>(&surface.condition);
    if (surface.body != vessel->name || wall == nullptr || wall->velocity || links == 0) continue;
    if (wall->rule == WallRule::half_way || wall->rule == WallRule::wall_function) continue;
    walls_.set(surface.material);
    links_ += links;
  }
}

void Seepage::adjust(std::span<const Load> loads) {
  // A cell's side of wall has 3 to 13 links, so each adjustment takes back from two thirds to a sixth of the
  // leak. A measured area would depend on the order of its sum, and so on the ranks.
  constexpr double links_per_area = 2;
  for (std::size_t material = 0; material < loads.size(); ++material) {
    if (walls_[material]) speed_ += loads[material].outflow * links_per_area / links_;
  }
}

void Seepage::record(Recorder& recorder) {
  if (walls_.any()) recorder.numbers("seepage", [&](auto&& visit) { visit(speed_); });
}

}  // namespace bora
