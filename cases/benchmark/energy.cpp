// The libraries come with the driver, so they are opened at run time: the program must start without them.
// All their functions return 0 for success.
#include "energy.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <limits>
#include <string>

namespace bora {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
constexpr const char* cuda = "libcuda.so.1";
constexpr const char* nvml = "libnvidia-ml.so.1";

template <class... Arguments>
bool call(const char* library, const char* name, Arguments... arguments) {
  void* handle = dlopen(library, RTLD_LAZY);
  void* function = handle ? dlsym(handle, name) : nullptr;
  return function && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

/// NVML numbers GPUs differently from CUDA, but both know their place on the bus.
std::string current_bus_id() {
  std::array<char, 32> id{};
  int device = 0;
  const bool found = call(cuda, "cuCtxGetDevice", &device) &&
                     call(cuda, "cuDeviceGetPCIBusId", id.data(), static_cast<int>(id.size()), device);
  return found ? id.data() : "";
}

}  // namespace

EnergyMeter::EnergyMeter(const Machine& machine) : joules_([] { return unknown; }) {
  if (machine.device != Device::gpu) return;
  const std::string id = current_bus_id();
  sharers_ = static_cast<double>(std::ranges::count(machine.communicator.on_this_host().gather(id), id));
  void* gpu = nullptr;
  if (!call(nvml, "nvmlInit_v2") || !call(nvml, "nvmlDeviceGetHandleByPciBusId_v2", id.c_str(), &gpu)) return;
  joules_ = [gpu] {
    unsigned long long millijoules = 0;
    return call(nvml, "nvmlDeviceGetTotalEnergyConsumption", gpu, &millijoules)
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
