#include "core/device.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "core/error.hpp"
#include "core/gpu.hpp"
#include "core/host.hpp"

namespace bora {
namespace {

constexpr std::size_t cache_line = 64, huge_page = std::size_t{2} << 20;

[[noreturn]] void out_of_memory(std::size_t bytes) {
  const double mebibytes = static_cast<double>(bytes) / 0x1p20;
  throw MachineError(out_of_memory_message(fmt::format("while taking {:.1f} MiB on the host", mebibytes)));
}

std::shared_ptr<void> allocate_small(std::size_t bytes) {
  void* data = nullptr;
  if (posix_memalign(&data, cache_line, bytes) != 0) out_of_memory(bytes);
  return {std::memset(data, 0, bytes), std::free};
}

/// The system zeroes each page when it is first touched, and puts it near the thread that touched it.
std::shared_ptr<void> allocate_large(std::size_t bytes) {
  const std::size_t mapped = std::max(bytes, bytes + huge_page);
  void* const start = mmap(nullptr, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) out_of_memory(bytes);
  void* data = start;
  std::size_t space = mapped;
  std::align(huge_page, bytes, data, space);
  madvise(data, bytes, MADV_HUGEPAGE);
  return {data, [=](void*) { munmap(start, mapped); }};
}

class CpuQueue final : public Queue {
 public:
  Device device() const override { return Device::cpu; }
  void* stream() const override { return nullptr; }
  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }
  void wait_for(Queue& other) override { other.finish(); }
  void finish() override {}
  std::function<void()> record(std::function<void()> enqueue) override { return enqueue; }
};

}  // namespace

std::shared_ptr<void> allocate(Memory memory, std::size_t bytes) {
  if (bytes == 0) return {};
  if (memory != Memory::host) return gpu::allocate(memory, bytes);
  return bytes < huge_page ? allocate_small(bytes) : allocate_large(bytes);
}

std::unique_ptr<Queue> Queue::create(Device device, bool urgent) {
  if (device == Device::gpu) return gpu::create_queue(urgent);
  return std::make_unique<CpuQueue>();
}

}  // namespace bora
