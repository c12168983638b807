// Reads the models: collisions, turbulence, rheology, heat and porous zones.
#pragma once

#include "io/case_file/entry.hpp"
#include "solver/setup.hpp"

namespace bora::case_file {

void take_collision(Keys& keys, Setup& setup);
void take_turbulence(Keys& keys, Setup& setup);
void take_heat(Keys& keys, Setup& setup);
/// From the keys of the fluid.
std::optional<Rheology> take_rheology(Keys& keys);

PorousZone read_porous_zone(const Entry& entry);
void read(const Entry& entry, InletTurbulence& turbulence);

}  // namespace bora::case_file
