// Finds and opens GPUs, and explains CUDA's errors.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>

#include "core/cuda.hpp"
#include "core/error.hpp"
#include "core/gpu.hpp"

namespace bora {
namespace {

std::atomic<int> own_card = 0;
bool is_reserved = false;

/// 0 without a driver.
int driver_version() {
  int version = 0;
  cudaDriverGetVersion(&version);
  return version;
}

std::string dotted(int version) { return fmt::format("{}.{}", version / 1000, version % 1000 / 10); }

std::string missing_code() {
  cudaDeviceProp card{};
  cudaGetDeviceProperties(&card, own_card);
  return fmt::format(
      "This program has no code for the {0} (architecture {1}{2}): it was built for {3}. Rebuild with `make "
      "CUDA_ARCH={1}{2}`, or run with --device cpu.",
      card.name, card.major, card.minor, BORA_CUDA_ARCHS);
}

std::string remedy(cudaError_t result) {
  switch (result) {
    case cudaErrorNoKernelImageForDevice:
    case cudaErrorInvalidDeviceFunction:
      return missing_code();
    case cudaErrorInsufficientDriver:
    case cudaErrorCallRequiresNewerDriver:
    case cudaErrorUnsupportedPtxVersion:
      return fmt::format(
          "The NVIDIA driver is too old: it offers CUDA {0}, and this program was built with CUDA {1}. "
          "Update the driver, rebuild with CUDA {0} or older, or run with --device cpu.",
          dotted(driver_version()), dotted(CUDART_VERSION));
    case cudaErrorSystemDriverMismatch:
    case cudaErrorCompatNotSupportedOnDevice:
      return "The driver's library does not match its kernel module, as happens after an update. Reboot, or "
             "run with --device cpu.";
    case cudaErrorMemoryAllocation:
      return "Use a coarser grid or more GPUs, or end other programs that hold memory (see `nvidia-smi`).";
    case cudaErrorDevicesUnavailable:
      return "The GPU admits one process at a time, and another has it. Start one rank for each GPU.";
    case cudaErrorLaunchTimeout:
      return "A display's watchdog ended the kernel. Use a GPU that drives no display, or a coarser grid.";
    case cudaErrorIllegalAddress:
    case cudaErrorMisalignedAddress:
    case cudaErrorLaunchFailure:
      return "If `bora doctor` finds no fault, this is a bug in Bora: run under compute-sanitizer, as "
             "docs/debugging.md shows, and report what it prints.";
    default:
      return "Check the GPU with `nvidia-smi` and `bora doctor`, or run with --device cpu.";
  }
}

}  // namespace

void check(cudaError_t result, const char* doing) {
  if (result == cudaSuccess) return;
  const std::string message =
      fmt::format("CUDA failed while {}: {}. {}", doing, cudaGetErrorString(result), remedy(result));
  cudaGetLastError();  // or a caller that recovers would meet this error again after its next launch
  throw MachineError(message);
}

void use_own_gpu() { check(cudaSetDevice(own_card), "opening the GPU"); }

namespace gpu {

bool is_built() { return true; }

Survey survey() {
  int count = 0;
  const cudaError_t result = cudaGetDeviceCount(&count);
  if (result == cudaErrorStubLibrary || driver_version() == 0) return {{}, "no NVIDIA driver is installed"};
  if (result == cudaErrorNoDevice || (result == cudaSuccess && count == 0)) {
    const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
    return {{},
            visible ? fmt::format("CUDA_VISIBLE_DEVICES=\"{}\" shows no GPU", visible)
                    : "the NVIDIA driver finds no GPU"};
  }
  check(result, "looking for GPUs");

  Survey found;
  for (int index = 0; index < count; ++index) {
    if (is_reserved && index != own_card) continue;
    cudaDeviceProp card{};
    check(cudaGetDeviceProperties(&card, index), "looking for GPUs");
    const std::vector<unsigned char> uuid(std::begin(card.uuid.bytes), std::end(card.uuid.bytes));
    found.cards.push_back({card.name, fmt::format("{:02x}", fmt::join(uuid, ""))});
  }
  return found;
}

std::string driver() {
  if (driver_version() == 0) return "none";
  return fmt::format("offers CUDA {}; the program uses {}", dotted(driver_version()), dotted(CUDART_VERSION));
}

void reserve(int place) {
  int count = 0;
  is_reserved =
      cudaGetDeviceCount(&count) == cudaSuccess && count > 0 && cudaSetDevice(place % count) == cudaSuccess;
  if (is_reserved) own_card = place % count;
  cudaGetLastError();
}

void open(int card) {
  if (!is_reserved) own_card = card;
  const auto queue = create_queue(false);
  add_indices(*queue, nullptr, 0);  // finds out now, not after the set-up, whether our code runs on this card
  queue->finish();
}

std::int64_t free_memory() {
  std::size_t free = 0, total = 0;
  check(cudaMemGetInfo(&free, &total), "asking for the GPU's free memory");
  return static_cast<std::int64_t>(free);
}

std::shared_ptr<void> allocate(Memory memory, std::size_t bytes) {
  use_own_gpu();
  const std::string doing = fmt::format("taking {:.1f} MiB of {} memory", static_cast<double>(bytes) / 0x1p20,
                                        memory == Memory::gpu ? "GPU" : "pinned host");
  void* data = nullptr;
  if (memory == Memory::pinned) {
    check(cudaMallocHost(&data, bytes), doing.c_str());
    std::fill_n(static_cast<char*>(data), bytes, 0);
    return {data, cudaFreeHost};
  }
  // Not from a pool: MPI cannot share pooled memory between processes.
  check(cudaMalloc(&data, bytes), doing.c_str());
  std::shared_ptr<void> owner(data, cudaFree);
  check(cudaMemsetAsync(data, 0, bytes, cudaStreamPerThread), doing.c_str());
  check(cudaStreamSynchronize(cudaStreamPerThread), doing.c_str());
  return owner;
}

}  // namespace gpu
}  // namespace bora
