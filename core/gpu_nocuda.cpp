#include "core/error.hpp"
#include "core/gpu.hpp"

namespace bora::gpu {
namespace {

[[noreturn]] void refuse() {
  throw MachineError("This build has no GPU code. Build with `make PROFILE=gpu_openmpi`.");
}

}  // namespace

bool is_built() { return false; }
Survey survey() { return {{}, "this build has no GPU code (`make PROFILE=gpu_openmpi` builds it)"}; }
std::string driver() { return "not used by this build"; }
void reserve(int) {}
void open(int) { refuse(); }
std::int64_t free_memory() { refuse(); }
void add_indices(Queue&, std::uint32_t*, std::size_t) { refuse(); }
std::shared_ptr<void> allocate(Memory, std::size_t) { refuse(); }
std::unique_ptr<Queue> create_queue(bool) { refuse(); }
Mark mark(Queue&) { refuse(); }
std::optional<double> seconds_between(const Mark&, const Mark&, bool) { refuse(); }
void push_range(const char*) {}
void pop_range() {}

}  // namespace bora::gpu
