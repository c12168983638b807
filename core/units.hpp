// Conversion between SI and lattice units.
#pragma once

namespace bora {

/// The square of the lattice's speed of sound.
inline constexpr double sound_speed_squared = 1.0 / 3.0;

/// What one lattice unit of each quantity is in SI. Multiply to leave the lattice, divide to enter it.
struct Units {
  double length = 1;   ///< m
  double time = 1;     ///< s
  double density = 1;  ///< kg/m³

  double velocity() const { return length / time; }
  double acceleration() const { return velocity() / time; }
  double viscosity() const { return length * velocity(); }
  double pressure() const { return density * velocity() * velocity(); }
  /// The pressure that goes with one unit of lattice density.
  double density_pressure() const { return pressure() * sound_speed_squared; }
};

}  // namespace bora
