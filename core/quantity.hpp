// What outputs can show at each node.
#pragma once

#include <array>

namespace bora {

enum class Quantity {
  velocity,
  pressure,
  vorticity,
  q_criterion,
  strain_rate,  ///< the magnitude, the root of 2 S:S
  mean_velocity,
  mean_pressure,
  reynolds_stress,  ///< the covariances of the velocity, in ParaView's order: xx, yy, zz, xy, yz, xz
  temperature,
  viscosity  ///< kinematic, with what eddies, rheology and sponges add
};

struct QuantityFacts {
  const char* name;
  const char* unit;
  int components;
  bool is_average = false;
};

/// In the order of `Quantity`.
inline constexpr std::array quantity_table{
    QuantityFacts{"velocity", "m/s", 3},           QuantityFacts{"pressure", "Pa", 1},
    QuantityFacts{"vorticity", "1/s", 3},          QuantityFacts{"q_criterion", "1/s²", 1},
    QuantityFacts{"strain_rate", "1/s", 1},        QuantityFacts{"mean_velocity", "m/s", 3, true},
    QuantityFacts{"mean_pressure", "Pa", 1, true}, QuantityFacts{"reynolds_stress", "m²/s²", 6, true},
    QuantityFacts{"temperature", "K", 1},          QuantityFacts{"viscosity", "m²/s", 1}};

constexpr const QuantityFacts& facts_of(Quantity quantity) {
  return quantity_table.at(static_cast<std::size_t>(quantity));
}

}  // namespace bora
