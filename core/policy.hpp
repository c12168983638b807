// The rules by which ranks share a host and choose a device, apart from the hardware that they are applied
// to.
#pragma once

#include <string>
#include <vector>

#include "core/machine.hpp"

namespace bora {

/// A choice, and a line for the user if it needs one.
template <class T>
struct Decision {
  T choice{};
  std::string note;
};

struct DeviceFacts {
  bool is_gpu_build = true;
  bool any_rank_has_gpu = false;
  std::string absence;        ///< why some rank has no GPU; empty if all have one
  std::string batch_request;  ///< the sign that a batch job asked for GPUs, if it did
};

/// Throws where a GPU was asked for, by the user or by a batch job, and some rank has none.
Decision<Device> decide_device(DeviceChoice wish, const DeviceFacts& facts);

/// Whether a GPU run hands MPI device pointers. `obstacle` says why some rank's MPI cannot take them.
Decision<bool> decide_device_halos(HaloChoice wish, const std::string& library, const std::string& obstacle);

/// Given the GPUs that each rank of a host sees, the place in its list of the one that it takes.
std::vector<int> assign_gpus(const std::vector<std::vector<std::string>>& visible);

struct ThreadFacts {
  std::vector<std::vector<int>> processors;  ///< that each rank of the host may run on
  int rank = 0;                              ///< this one, among them
  double quota = 0;                          ///< processors' worth of time for all of them together
  int launcher_processors = 0;
  int requested = 0;  ///< by OMP_NUM_THREADS; 0 if that is not set
};

Decision<int> decide_threads(const ThreadFacts& facts);

}  // namespace bora
