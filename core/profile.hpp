// Where a rank's time goes.
#pragma once

#include <filesystem>
#include <string>

#include "core/communicator.hpp"
#include "core/device.hpp"

namespace bora {

enum class Phase { setup, boundary, edge_sweep, sweep, pack, wait, unpack, statistics, output };

/// Collective. Phases are timed from here on.
void start_profiling(const Communicator& communicator);
/// Collective. Writes a trace that Perfetto opens, and returns a table of each rank's time in each phase.
std::string finish_profiling(const Communicator& communicator, const std::filesystem::path& trace);

/// Notes, for the table, the messages that this rank sends in each exchange.
void profile_messages(std::size_t count, std::size_t bytes);

/// Whether phases are being timed. Work is then handed over piece by piece, not replayed.
bool profiling();

/// Marks a scope as an NVTX range and, while profiling, times it. With a GPU's queue, the time is that of the
/// work handed to the queue in the scope, and measuring it does not stall the queue. Scopes may nest, on any
/// thread.
class PhaseScope {
 public:
  explicit PhaseScope(Phase phase, Queue* queue = nullptr);
  PhaseScope(const PhaseScope&) = delete;
  PhaseScope& operator=(const PhaseScope&) = delete;
  ~PhaseScope();

 private:
  Phase phase_;
  Queue* queue_;
  double start_ = -1;  ///< s; negative if the scope is not timed
  double inner_ = 0;   ///< s spent in the scopes within this one
  PhaseScope* outer_ = nullptr;
  std::shared_ptr<void> gpu_start_;
};

}  // namespace bora
