// Where a rank's time goes.
#pragma once

#include "core/device.hpp"

namespace bora {

enum class Phase { setup, boundary, edge_sweep, sweep, pack, wait, unpack, statistics, output };

/// Whether phases are being timed. Work is then handed over piece by piece, not replayed.
bool profiling();

/// Marks a scope as an NVTX range and, while profiling, times it. With a GPU's queue, the time is that of the
/// work handed to the queue in the scope, and measuring it does not stall the queue.
class PhaseScope {
 public:
  explicit PhaseScope(Phase phase, Queue* queue = nullptr);
  PhaseScope(const PhaseScope&) = delete;
  PhaseScope& operator=(const PhaseScope&) = delete;
  ~PhaseScope();

 private:
  Phase phase_;
  Queue* queue_;
  double start_ = 0;
};

}  // namespace bora
