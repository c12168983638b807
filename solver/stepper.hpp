// The time loop: rounds of as many steps as the halo is wide, each ending in an exchange.
#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "solver/passes.hpp"

namespace bora {

class Stepper {
 public:
  /// Collective.
  explicit Stepper(Subdomain& subdomain);

  /// Hands the device `steps` more, from `step`. The halos are current before and after.
  void advance(std::int64_t step, std::int64_t steps);

  /// Recordings hold the kernels' coefficients, so a change of those needs this.
  void forget_recordings() { recordings_ = {}; }
  Halos& halos() { return halos_; }
  int steps_per_pass() const { return passes_.steps_per_pass(); }

 private:
  struct Work {
    PassPlace place;
    Cover cover;  ///< `wide`, unless the pass ends its round
  };

  std::vector<Work> plan_batch(std::int64_t step, int steps);
  /// The batch's passes, and all of each exchange that stays on this rank.
  void enqueue(const std::vector<Work>& batch);
  void run_overlapped(PassPlace place, std::int64_t step);

  Subdomain& subdomain_;
  Halos halos_;
  Passes passes_;
  std::unique_ptr<Queue> urgent_;
  /// Whether edges go first, so that the exchange runs during the interior's sweep.
  bool overlaps_;
  /// Steps between two returns to the host. Whole batches are recorded once, and replayed.
  int batch_steps_;
  std::array<std::function<void()>, 2> recordings_;
};

}  // namespace bora
