// `bora doctor`: tries the GPUs and the links between ranks, and says what to do about each fault.
#pragma once

#include "core/machine.hpp"

namespace bora {

/// Collective, within `run_job`. Prints the report and returns the exit status.
int doctor(const Communicator& ranks, DeviceChoice device = DeviceChoice::automatic,
           HaloChoice halo = HaloChoice::automatic);

}  // namespace bora
