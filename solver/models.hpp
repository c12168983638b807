// What a set-up may add to a Newtonian flow, in SI units. docs/models.md describes each model.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "geometry/shape.hpp"
#include "lattice/model_data.hpp"
#include "solver/signal.hpp"

namespace bora {

/// The kinematic viscosity is `consistency` γ^(`index` - 1) at a shear rate γ.
struct PowerLaw {
  double consistency = 0;  ///< m² s^(index - 2)
  double index = 1;
};

/// ν = ν∞ + (ν₀ - ν∞) (1 + (`time` γ)^`exponent`)^((`index` - 1) / `exponent`)
struct CarreauYasuda {
  double viscosity_at_rest = 0, viscosity_at_high_shear = 0;  ///< kinematic, m²/s
  double time = 0;                                            ///< s
  double index = 1, exponent = 2;
};

using Rheology = std::variant<PowerLaw, CarreauYasuda>;

/// `automatic` is Smagorinsky's model for a 3D flow that the grid cannot resolve, and otherwise none.
enum class TurbulenceModel { automatic, none, smagorinsky, wale };

struct Turbulence {
  TurbulenceModel model = TurbulenceModel::automatic;
  std::optional<double> constant{};  ///< by default 0.1 for Smagorinsky's model and 0.325 for WALE
  double prandtl = 0.9;              ///< the eddy viscosity over the eddy diffusivity
};

/// The rates, from 0 to 2, at which MRT relaxes what the viscosity leaves free.
struct MrtRates {
  double bulk = 1.19, third_order = 1.2, fourth_order = 1.4;
};

struct CollisionModel {
  Collision kind = Collision::regularised;
  bool stores_populations = false;  ///< the other collisions always do
  double magic = 3.0 / 16;          ///< TRT's Λ
  MrtRates rates{};
};

/// A temperature, or any scalar that the flow carries.
struct Heat {
  double diffusivity = 0;  ///< m²/s
  double reference =
      0;  ///< K: that of the fluid at the start, at inlets that name none, and with no buoyancy
  double expansion = 0;   ///< 1/K. The buoyancy is -`expansion` (T - `reference`) `gravity`.
  Vec gravity{};          ///< m/s²
  double capacity = 1;    ///< J/(kg K)
  ScalarField initial{};  ///< K
  ScalarField source{};   ///< W/m³
  /// K, for Nusselt numbers; by default the widest among the reference and the boundaries' temperatures.
  std::optional<double> difference{};
};

/// A wall with neither is insulated.
struct Thermal {
  ScalarField temperature{};  ///< K
  ScalarField flux{};         ///< into the fluid, W/m²
};

/// Eddies on top of an inlet's velocity.
struct InletTurbulence {
  double intensity = 0;  ///< each component's root mean square, over the local speed
  double length = 0;     ///< the eddies' integral scale, m
  std::uint32_t seed = 1;
};

/// Within it, the fluid is slowed by (ν / `permeability` + `inertial_loss` |u| / 2) u.
struct PorousZone {
  Shape shape;
  double permeability = 0;   ///< m²
  double inertial_loss = 0;  ///< dynamic pressures lost in each metre, 1/m
};

inline ScalarField everywhere(double value) {
  return [value](Vec) { return value; };
}

const char* name_of(Collision collision);
const char* name_of(TurbulenceModel model);

}  // namespace bora
