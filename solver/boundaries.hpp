// What happens where the fluid ends, in SI units. In 2D, areas and flow rates are for each metre of depth.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/grid.hpp"
#include "geometry/shape.hpp"
#include "solver/models.hpp"
#include "solver/signal.hpp"

namespace bora {

/// How a wall sends back what reaches it. docs/boundaries.md gives the rules, and how `automatic` chooses.
enum class WallRule { automatic, half_way, one_cell, two_cell, wall_function };

/// No slip.
struct Wall {
  Velocity velocity{};  ///< along the wall; at rest if empty
  WallRule rule = WallRule::automatic;
};

/// No flow through it, and no friction. On a face of the domain, that is a plane of symmetry.
struct Slip {
  /// Makes a face a plane of antisymmetry instead, which creeping flow crosses squarely at zero pressure.
  bool is_odd = false;
};

struct Inlet {
  Velocity velocity;
};

/// `parabolic` is the developed flow in a channel, or in a round or elliptic pipe. In a rectangle it is a
/// product of parabolas.
enum class Profile { parabolic, uniform };

/// An inlet whose flow is normal to it, and has exactly this rate on the grid.
struct FlowRate {
  Signal rate;  ///< into the domain, m³/s
  Profile profile = Profile::parabolic;
};

/// An opening through which fluid may leave or enter. With an outflow Q, its pressure is
///   `pressure` + `resistance` Q + P, where `compliance` dP/dt = Q - P / `distal_resistance`.
struct Pressure {
  Signal pressure{};             ///< gauge, Pa
  double resistance = 0;         ///< Pa s/m³
  double compliance = 0;         ///< m³/Pa
  double distal_resistance = 0;  ///< Pa s/m³
  double stored_pressure = 0;    ///< P at the start, Pa
};

/// An outlet whose pressure adjusts so that it carries a share of what the inlets bring.
struct FlowSplit {
  double share = 0;
};

using Condition = std::variant<Wall, Slip, Inlet, FlowRate, Pressure, FlowSplit>;

/// Faces of the domain, a body by its name, some of a body's surface, or a disc. `Face::rest` is every face
/// that no other boundary names.
struct Where {
  std::vector<Face> faces;
  std::string body;
  std::optional<std::variant<std::string, Shape>> patch;
  std::optional<Disc> disc;

  Where(Face face) : faces{face} {}
  Where(std::initializer_list<Face> list) : faces(list) {}
  Where(std::string name) : body(std::move(name)) {}
  Where(const char* name) : body(name) {}
  Where(const Disc& opening) : disc(opening) {}
  Where(std::string name, std::variant<std::string, Shape> some)
      : body(std::move(name)), patch(std::move(some)) {}
};

/// A named part of a body's mesh.
inline Where part_of(std::string body, std::string part) { return {std::move(body), std::move(part)}; }
/// Whatever of a body's surface lies within a shape.
inline Where region_of(std::string body, Shape shape) { return {std::move(body), std::move(shape)}; }

/// Faces and bodies that no boundary names are walls at rest.
struct Boundary {
  Where where;
  Condition condition;
  std::string name{};  ///< of its material; chosen from the place and the condition if empty
  /// Walls on bodies always have their forces reported. This asks for those on faces too.
  bool reports_force = false;
  std::optional<double> reference_area{};  ///< for Cd and Cl, m²; by default the frontal area
  double sponge = 0;  ///< the depth of a layer along its faces in which the viscosity rises, m
  Thermal thermal{};
  std::optional<InletTurbulence> turbulence{};

  Boundary named(std::string text) && {
    name = std::move(text);
    return std::move(*this);
  }
  Boundary with_sponge(double depth) && {
    sponge = depth;
    return std::move(*this);
  }
  Boundary at_temperature(double kelvin) && {
    thermal.temperature = everywhere(kelvin);
    return std::move(*this);
  }
  /// Into the fluid, W/m².
  Boundary with_heat_flux(double flux) && {
    thermal.flux = everywhere(flux);
    return std::move(*this);
  }
  Boundary with_turbulence(double intensity, double length) && {
    turbulence = {intensity, length};
    return std::move(*this);
  }
  Boundary with_force(std::optional<double> area = {}) && {
    reports_force = true;
    reference_area = area;
    return std::move(*this);
  }
};

inline Boundary wall(Where where) { return {std::move(where), Wall{}}; }
inline Boundary moving_wall(Where where, Velocity velocity) {
  return {std::move(where), Wall{std::move(velocity)}};
}
/// `spin` is the angular velocity in rad/s, about an axis through `centre`: (0, 0, ω) in 2D.
inline Boundary rotating_wall(Where where, Vec centre, Vec spin) {
  return moving_wall(std::move(where), [=](Vec position) { return cross(spin, position - centre); });
}
inline Boundary free_slip(Where where) { return {std::move(where), Slip{}}; }
inline Boundary antisymmetry(Face face) { return {face, Slip{.is_odd = true}}; }
inline Boundary symmetry(Where where) { return free_slip(std::move(where)); }

inline Boundary inlet(Where where, Velocity velocity) {
  return {std::move(where), Inlet{std::move(velocity)}};
}
inline Boundary flow_inlet(Where where, Signal rate, Profile profile = Profile::parabolic) {
  return {std::move(where), FlowRate{std::move(rate), profile}};
}

inline Boundary pressure(Where where, Signal value) { return {std::move(where), Pressure{std::move(value)}}; }
inline Boundary outlet(Where where) { return pressure(std::move(where), 0.0); }
inline Boundary resistance(Where where, double value, Signal downstream = 0.0) {
  return {std::move(where), Pressure{std::move(downstream), value}};
}
inline Boundary windkessel(Where where, double proximal, double compliance, double distal,
                           double stored_pressure = 0) {
  return {std::move(where), Pressure{0.0, proximal, compliance, distal, stored_pressure}};
}
inline Boundary flow_split(Where where, double share) { return {std::move(where), FlowSplit{share}}; }

}  // namespace bora
