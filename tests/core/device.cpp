#include "tests/catch.hpp"

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/gpu.hpp"
#include "core/machine.hpp"
#include "core/profile.hpp"

using namespace bora;

namespace {

Device available(Device device) {
  if (device == Device::gpu && gpu::survey().cards.empty()) BORA_SKIP(gpu::survey().absence);
  return device;
}

void check_buffers(Device device) {
  const auto queue = Queue::create(device);
  for (const std::size_t size : {0, 1, 1000, 3'000'001}) {
    const Buffer<std::uint8_t> buffer(memory_of(device), size);
    CHECK(reinterpret_cast<std::uintptr_t>(buffer.data()) % 64 == 0);
    CHECK((buffer.download(*queue) == std::vector<std::uint8_t>(size)));
  }
  CHECK_THROWS_AS(allocate(memory_of(device), std::size_t{1} << 60), MachineError);
  CHECK(Buffer(*queue, std::vector{1, 2, 3}).download(*queue) == std::vector{1, 2, 3});
}

void check_recording(Device device) {
  const auto main = Queue::create(device), side = Queue::create(device, true);
  const Buffer<int> cells(*main, std::vector{1, 2, 3, 4});
  const auto pass_down = [&](Queue& queue, int to) {
    queue.copy(cells.data() + to, cells.data() + to + 1, sizeof(int));
  };
  const auto replay = main->record([&] {
    pass_down(*main, 0);
    side->wait_for(*main);
    pass_down(*side, 1);
    main->wait_for(*side);
    pass_down(*main, 2);
  });
  CHECK(cells.download(*main) == std::vector{1, 2, 3, 4});
  replay();
  replay();
  CHECK(cells.download(*main) == std::vector{3, 4, 4, 4});
}

}  // namespace

TEST_CASE("host memory is zeroed and aligned, and its end is an error") { check_buffers(Device::cpu); }
TEST_CASE("GPU memory is zeroed and aligned, and its end is an error", "[gpu]") {
  check_buffers(available(Device::gpu));
}
TEST_CASE("recorded CPU work runs only when it is replayed") { check_recording(Device::cpu); }
TEST_CASE("recorded GPU work keeps its order across two queues", "[gpu]") {
  check_recording(available(Device::gpu));
}

TEST_CASE("a profile has each rank's phases, in a table and in a trace", "[parallel]") {
  const Machine machine = Machine::choose(Communicator::world());
  const Communicator& ranks = machine.communicator;
  const auto queue = Queue::create(machine.device);
  start_profiling(ranks);
  profile_messages(6, 4096);
  {
    const PhaseScope outer(Phase::output);
    const PhaseScope inner(Phase::sweep, queue.get());
  }
  const auto trace = std::filesystem::temp_directory_path() / ("bora-trace-" + std::to_string(getpid()));
  const std::string table = finish_profiling(ranks, trace);
  CHECK_FALSE(profiling());
  CHECK(std::ranges::count(table, '\n') == 2 + ranks.size());
  CHECK_THAT(table, EndsWith("6        4096\n"));
  if (!ranks.is_root()) return;

  std::map<std::string, int> spans;
  const auto events = nlohmann::json::parse(std::ifstream(trace)).at("traceEvents");
  for (const auto& event : events) {
    if (event.at("ph") == "X" && event.at("dur") >= 0) ++spans[event.at("name")];
  }
  std::filesystem::remove(trace);
  CHECK(spans == std::map<std::string, int>{{"output", ranks.size()}, {"sweep", ranks.size()}});
}
