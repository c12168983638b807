// NVML comes with the driver, so it is opened at run time: the program must start without it. Its functions
// return 0 for success.
#include "energy.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <limits>
#include <string>

namespace bora {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

template <class... Arguments>
bool call(const char* name, Arguments... arguments) {
  static void* const library = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
  void* function = library ? dlsym(library, name) : nullptr;
  return function && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

/// From 32 hexadecimal digits to NVML's spelling.
std::string nvml_name(std::string uuid) {
  for (const int place : {20, 16, 12, 8}) uuid.insert(place, "-");
  return "GPU-" + uuid;
}

}  // namespace

EnergyMeter::EnergyMeter(const Machine& machine) : joules_([] { return unknown; }) {
  if (machine.device != Device::gpu) return;
  const std::string& uuid = machine.gpu_uuid;
  sharers_ = static_cast<double>(std::ranges::count(machine.communicator.on_this_host().gather(uuid), uuid));
  void* gpu = nullptr;
  if (!call("nvmlInit_v2") || !call("nvmlDeviceGetHandleByUUID", nvml_name(uuid).c_str(), &gpu)) return;
  joules_ = [gpu] {
    unsigned long long millijoules = 0;
    return call("nvmlDeviceGetTotalEnergyConsumption", gpu, &millijoules)
               ? 1e-3 * static_cast<double>(millijoules)
               : unknown;
  };
}

void EnergyMeter::restart() {
  start_ = joules_();
  clock_ = {};
}

double EnergyMeter::watts() const {
  constexpr double shortest = 1;  // s; the driver's counter may move only ten times a second
  const double joules = joules_() - start_, seconds = clock_.elapsed();
  return seconds < shortest ? unknown : joules / seconds / sharers_;
}

}  // namespace bora
