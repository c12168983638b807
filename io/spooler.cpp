#include "io/spooler.hpp"

#include <algorithm>
#include <chrono>

namespace bora {

Spooler::Spooler(Memory memory, std::size_t buffer_bytes, std::size_t buffers)
    : memory_(memory), buffer_bytes_(buffer_bytes), slots_(buffers) {}

std::byte* Spooler::next_buffer() {
  current_ = (current_ + 1) % slots_.size();
  Slot& slot = slots_[current_];
  if (slot.job.valid()) slot.job.get();
  if (slot.buffer.size() == 0) slot.buffer = Buffer<std::byte>(memory_, buffer_bytes_);
  return slot.buffer.data();
}

void Spooler::start(std::function<void()> job) {
  slots_[current_].job = std::async(std::launch::async, std::move(job));
}

bool Spooler::is_idle() const {
  return std::ranges::all_of(slots_, [](const Slot& slot) {
    return !slot.job.valid() || slot.job.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  });
}

void Spooler::finish() {
  for (Slot& slot : slots_) {
    if (slot.job.valid()) slot.job.get();
  }
}

}  // namespace bora
