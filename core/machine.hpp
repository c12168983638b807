// What each rank runs on: its device, its threads, its memory, and the way its halos travel.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/communicator.hpp"
#include "core/device.hpp"

namespace bora {

enum class DeviceChoice { automatic, cpu, gpu };
enum class HaloChoice { automatic, device, host };

struct Machine {
  Communicator communicator = Communicator::self();
  Device device = Device::cpu;     ///< the same on every rank
  std::string host;                ///< this rank's host name
  std::string name;                ///< this rank's processor or GPU
  std::string gpu_uuid;            ///< empty on the CPU
  int threads = 1;                 ///< OpenMP threads of this rank
  bool device_halos = false;       ///< whether MPI is handed GPU pointers
  bool shared_gpu = false;         ///< whether any two ranks take turns on one GPU
  std::int64_t device_memory = 0;  ///< free bytes where the state will live: this rank's share
  std::int64_t host_memory = 0;    ///< free bytes on the host: this rank's share
  std::vector<std::string> notes;  ///< what was chosen and why, one line each, for the root to print

  /// Collective. Makes this rank's GPU current and sets its thread count.
  static Machine choose(const Communicator& communicator, DeviceChoice device = DeviceChoice::automatic,
                        HaloChoice halo = HaloChoice::automatic);
};

}  // namespace bora
