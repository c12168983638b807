// Lets files be written in the background, from a bounded amount of host memory.
#pragma once

#include <cstddef>
#include <functional>
#include <future>
#include <vector>

#include "core/device.hpp"

namespace bora {

class Spooler {
 public:
  /// Takes each buffer when it is first needed.
  Spooler(Memory memory, std::size_t buffer_bytes, std::size_t buffers);

  /// The next buffer, once the last job that used it is done. Throws what that job threw.
  std::byte* next_buffer();
  /// Runs a job that may use the last buffer, on another thread.
  void start(std::function<void()> job);
  bool is_idle() const;
  /// Waits for all jobs, and throws what one of them threw.
  void finish();

 private:
  struct Slot {
    Buffer<std::byte> buffer;
    std::future<void> job;  ///< its destructor waits, before the buffer goes
  };

  Memory memory_;
  std::size_t buffer_bytes_, current_ = 0;
  std::vector<Slot> slots_;
};

}  // namespace bora
