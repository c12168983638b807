// Gives each boundary of a set-up a material number.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "geometry/geometry.hpp"
#include "solver/setup.hpp"

namespace bora {

/// What a surface's links make of it. Only openings and moving walls have these.
struct SurfaceFacts {
  double area = 0;  ///< m²
  Vec centre;       ///< m
  Vec normal;       ///< the mean one, into the fluid; shorter than 1 if the surface is not flat
  double peak_speed = 0, peak_acceleration = 0;  ///< m/s and m/s²
  Vec mean_velocity;                             ///< m/s
  std::vector<double> inflows;                   ///< m³/s, at a few times that all surfaces share
};

/// A boundary with its material number.
struct Surface {
  Material material = no_material;
  std::string name;
  Condition condition;  ///< a plan turns each `FlowRate` into an `Inlet`
  std::string body{};   ///< that it is part of, if any
  bool is_face = false;
  bool reports_force = false;
  std::optional<double> reference_area{};
  double sponge = 0;  ///< m
  Thermal thermal{};
  std::optional<InletTurbulence> turbulence{};
  SurfaceFacts facts{};

  bool is_odd_mirror() const { return is<Slip>() && std::get<Slip>(condition).is_odd; }
  bool is_wall() const { return is<Wall>() || is<Slip>(); }
  bool sets_pressure() const { return is<Pressure>() || is<FlowSplit>(); }
  template <class Kind>
  bool is() const {
    return std::holds_alternative<Kind>(condition);
  }

  /// Null unless it is an inlet or a moving wall.
  const Velocity* velocity() const;
  /// Throws `InputError` if it is not finite.
  Vec velocity_at(Vec position, double time) const;
  /// Passes on a part of its velocity, or throws `InputError` if that is not finite.
  Vec checked(Vec velocity, Vec position) const;
};

struct Surfaces {
  std::vector<Surface> list;  ///< material n is `list[n - 2]`
  std::array<FaceSurface, 6> faces{};
  std::vector<BodySurface> bodies;
  std::vector<DiscSurface> discs;
};

/// Throws `InputError` if the boundaries contradict each other or the domain.
Surfaces assign_surfaces(const Setup& setup, const Grid& grid);

/// Where a cut link of a global cell meets its surface, m.
Vec crossing_of(const Grid& grid, Index cell, const CutLink& cut);

}  // namespace bora
