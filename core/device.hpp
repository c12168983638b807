// Memory and queues of work, on the CPU or on this rank's GPU.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace bora {

enum class Device { cpu, gpu };

/// `pinned` is host memory that a GPU can copy to and from while it computes.
enum class Memory { host, pinned, gpu };

constexpr Memory memory_of(Device device) { return device == Device::gpu ? Memory::gpu : Memory::host; }

/// Zeroed memory, aligned to at least 64 bytes. Throws `MachineError` when there is none left.
std::shared_ptr<void> allocate(Memory memory, std::size_t bytes);

/// Work that runs in order. A GPU's runs while the caller goes on; the CPU's is done when it is handed over.
class Queue {
 public:
  /// A GPU starts an `urgent` queue's work before other work that is waiting.
  static std::unique_ptr<Queue> create(Device device, bool urgent = false);

  Queue() = default;
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  virtual ~Queue() = default;

  virtual Device device() const = 0;
  /// The `cudaStream_t`, or null on the CPU.
  virtual void* stream() const = 0;
  /// Copies between any two kinds of memory. Ordinary host memory may be reused on return.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  /// Later work on this queue waits for what `other` has been given so far.
  virtual void wait_for(Queue& other) = 0;
  /// Returns when all work is done.
  virtual void finish() = 0;
  /// Returns a function that repeats the work that `enqueue` hands over, at less cost than handing it over
  /// again. Nothing runs until that function is called.
  virtual std::function<void()> record(std::function<void()> enqueue) = 0;
};

/// An array of plain data.
template <class T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(Memory memory, std::size_t size) : memory_(allocate(memory, size * sizeof(T))), size_(size) {}
  /// A copy of `values` on the queue's device.
  Buffer(Queue& queue, const std::vector<T>& values) : Buffer(memory_of(queue.device()), values.size()) {
    upload(queue, values);
    queue.finish();
  }

  T* data() const { return static_cast<T*>(memory_.get()); }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return size_ * sizeof(T); }

  void upload(Queue& queue, std::span<const T> values) {
    queue.copy(data(), values.data(), values.size_bytes());
  }

  std::vector<T> download(Queue& queue) const {
    std::vector<T> values(size_);
    queue.copy(values.data(), data(), bytes());
    queue.finish();
    return values;
  }

 private:
  std::shared_ptr<void> memory_;
  std::size_t size_ = 0;
};

}  // namespace bora
