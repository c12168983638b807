// All that the rest of core/ asks of CUDA. A build without CUDA finds no GPU.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/device.hpp"

namespace bora::gpu {

struct Card {
  std::string name;
  std::string uuid;  ///< tells cards apart where each rank calls its own "GPU 0"
};

struct Survey {
  std::vector<Card> cards;
  std::string absence;  ///< why there are none
};

/// Whether this build has GPU code.
bool is_built();
/// The cards that this process can see. Throws `MachineError` if there is a driver that does not work.
Survey survey();
/// The versions of CUDA that the driver offers and that the program uses.
std::string driver();
/// Takes a card before MPI starts, going round those in sight by `place`. Surveys then find no other. Faults
/// are left for `survey` and `open` to report.
void reserve(int place);
/// Makes a card of the survey this process's own. Throws if it cannot run this program's code.
void open(int card);
std::int64_t free_memory();
/// Runs a kernel that adds to each word its own index.
void add_indices(Queue& queue, std::uint32_t* words, std::size_t count);

std::shared_ptr<void> allocate(Memory memory, std::size_t bytes);
std::unique_ptr<Queue> create_queue(bool urgent);

/// The moment at which a queue gets through the work that it had when the mark was made.
using Mark = std::shared_ptr<void>;
Mark mark(Queue& queue);
/// Empty if the later mark has not been reached and `wait` is false.
std::optional<double> seconds_between(const Mark& earlier, const Mark& later, bool wait);

/// NVTX ranges, for Nsight.
void push_range(const char* name);
void pop_range();

}  // namespace bora::gpu
