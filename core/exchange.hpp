// Sends one message to each neighbouring rank and receives one from it, again and again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/machine.hpp"

namespace bora {

/// Where the messages to and from another rank lie in the two buffers, in bytes.
struct Peer {
  int rank = 0;
  std::size_t send_offset = 0, send_bytes = 0;
  std::size_t receive_offset = 0, receive_bytes = 0;
};

/// Both buffers are on the machine's device. MPI gets them as they are, or through pinned host memory where
/// it cannot take GPU pointers. All ranks start their exchanges in the same order. The time spent in
/// MPI counts as `Phase::wait`.
class Exchange {
 public:
  Exchange(const Machine& machine, const std::vector<Peer>& peers);
  Exchange(const Exchange&) = delete;
  Exchange& operator=(const Exchange&) = delete;
  ~Exchange();

  void* send_buffer() const;
  void* receive_buffer() const;

  /// Sends, once `queue` has finished filling the send buffer and emptying the receive buffer. `step` names
  /// the exchange if it stalls.
  void start(Queue& queue, std::int64_t step);
  /// Waits for the messages. Work given to `queue` afterwards sees them.
  void finish(Queue& queue);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace bora
