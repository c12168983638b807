#include "core/policy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>

#include "core/error.hpp"

namespace bora {

Decision<Device> decide_device(DeviceChoice wish, const DeviceFacts& facts) {
  if (wish == DeviceChoice::cpu) return {Device::cpu, {}};
  if (facts.absence.empty()) return {Device::gpu, {}};
  const auto refusal = [&](const std::string& demand) {
    return MachineError(fmt::format("{}, but {}. Put that right, or run on the CPU with --device cpu.",
                                    demand, facts.absence));
  };
  if (wish == DeviceChoice::gpu) throw refusal("--device gpu needs a GPU for every rank");
  if (!facts.batch_request.empty()) {
    throw refusal(fmt::format("This batch job asked for GPUs ({})", facts.batch_request));
  }
  if (facts.any_rank_has_gpu) throw refusal("All ranks must run on the same kind of device. Some have a GPU");
  return {Device::cpu,
          facts.is_gpu_build ? fmt::format("No GPU: {}. Running on the CPU.", facts.absence) : ""};
}

Decision<bool> decide_device_halos(HaloChoice wish, const std::string& library, const std::string& obstacle) {
  if (wish == HaloChoice::host) return {false, "Halos go through pinned host memory, as --halo host asks."};
  if (obstacle.empty()) {
    return {true,
            fmt::format("Halos go to MPI as device pointers: {} has CUDA support on every rank.", library)};
  }
  if (wish == HaloChoice::device) {
    throw MachineError(
        fmt::format("--halo device needs an MPI that takes GPU pointers, but {}. Run with --halo host, or "
                    "with a CUDA-aware MPI such as conda-forge's Open MPI.",
                    obstacle));
  }
  return {false, fmt::format("Halos go through pinned host memory: {}.", obstacle)};
}

std::vector<int> assign_gpus(const std::vector<std::vector<std::string>>& visible) {
  // Ranks with the fewest to choose from choose first, and each takes the least used.
  std::vector<int> order(visible.size()), places(visible.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int rank) { return visible[rank].size(); });
  std::map<std::string, int> users;
  for (const int rank : order) {
    const auto taken =
        std::ranges::min_element(visible[rank], {}, [&](const auto& gpu) { return users[gpu]; });
    ++users[*taken];
    places[rank] = static_cast<int>(taken - visible[rank].begin());
  }
  return places;
}

Decision<int> decide_threads(const ThreadFacts& facts) {
  std::map<int, int> users;
  for (const auto& allowed : facts.processors) {
    for (const int processor : allowed) ++users[processor];
  }
  double share = 0;
  for (const int processor : facts.processors[facts.rank]) share += 1.0 / users[processor];
  const auto ranks = static_cast<double>(facts.processors.size()), in_use = static_cast<double>(users.size());
  const int fit = std::max(1, static_cast<int>(std::min(share, facts.quota / ranks) + 1e-6));
  const int threads = facts.requested > 0 ? std::min(facts.requested, fit) : fit;

  const double usable = std::min<double>(facts.launcher_processors, facts.quota);
  if (threads != facts.requested && usable >= 2 * in_use) {
    return {threads, fmt::format("The launcher bound this host's ranks to {} of its {} processors. `mpirun "
                                 "--bind-to none` lets their threads use the rest.",
                                 in_use, facts.launcher_processors)};
  }
  if (facts.requested > fit) {
    return {threads,
            fmt::format("OMP_NUM_THREADS={} is more than a rank's share of the processors: using {}.",
                        facts.requested, fit)};
  }
  if (ranks > std::min(in_use, facts.quota) && ranks > 1) {
    return {threads, fmt::format("{} ranks take turns on {:g} processors: fewer ranks would be faster.",
                                 ranks, std::min(in_use, facts.quota))};
  }
  return {threads, {}};
}

}  // namespace bora
