#include "tests/catch.hpp"

#include <numeric>

#include "core/error.hpp"
#include "core/exchange.hpp"

using namespace bora;

TEST_CASE("every rank gets the same sum, least and greatest", "[parallel]") {
  const auto world = Communicator::world();
  const std::int64_t rank = world.rank(), size = world.size(), large = std::int64_t{1} << 40;
  CHECK(world.reduced(large + rank, Reduction::sum) == size * large + size * (size - 1) / 2);
  CHECK(world.reduced(1.5 - static_cast<double>(rank), Reduction::min) == 2.5 - static_cast<double>(size));
  CHECK(world.reduced(rank, Reduction::max) == size - 1);

  std::mt19937 random(world.rank());
  std::vector<double> values(5000);
  for (double& value : values) value = std::normal_distribution()(random);
  world.reduce(values, Reduction::sum);
  std::vector<double> least = values;
  world.reduce(least, Reduction::min);
  CHECK(least == values);
}

TEST_CASE("bytes of any length reach every rank in rank order", "[parallel]") {
  const auto world = Communicator::world();
  const auto bytes_of = [](int rank) { return std::string(1000 * rank, static_cast<char>(rank - 1)); };
  const auto all = world.gather(bytes_of(world.rank()));
  REQUIRE(std::ssize(all) == world.size());
  for (int rank = 0; rank < world.size(); ++rank) CHECK(all[rank] == bytes_of(rank));
  CHECK(world.gather("") == std::vector<std::string>(world.size()));
  CHECK(world.broadcast(bytes_of(world.rank()), world.size() - 1) == bytes_of(world.size() - 1));
  CHECK(world.first(bytes_of(world.rank())) == bytes_of(world.size() > 1 ? 1 : 0));
  CHECK(Communicator::self().gather("alone") == std::vector<std::string>{"alone"});
}

TEST_CASE("an error on one rank becomes the same error on all", "[parallel]") {
  const auto world = Communicator::world();
  const auto on_last_rank = [&](auto error) {
    world.agree([&] {
      if (world.rank() == world.size() - 1) throw error;
    });
  };
  CHECK_THROWS_AS(on_last_rank(InputError("bad")), InputError);
  CHECK_THROWS_AS(on_last_rank(DivergenceError("")), DivergenceError);
  CHECK_THROWS_WITH(on_last_rank(MachineError("full disk")), "full disk");
  CHECK_THROWS_WITH(on_last_rank(std::bad_alloc()), StartsWith("Out of memory"));
  CHECK_NOTHROW(world.agree([] {}));
}

TEST_CASE("an exchange delivers each peer's own bytes, step after step", "[parallel]") {
  const auto halo = GENERATE(HaloChoice::automatic, HaloChoice::host);
  const Machine machine = Machine::choose(Communicator::world(), DeviceChoice::automatic, halo);
  const int rank = machine.communicator.rank();
  // Every other rank is a peer. Some messages are empty, and some too long to be sent eagerly.
  const auto message = [](int from, int to, int step) {
    std::vector<std::uint8_t> bytes((from + 2 * to + 1) % 3 * 70'001);
    std::iota(bytes.begin(), bytes.end(), static_cast<std::uint8_t>(31 * from + 7 * to + step));
    return bytes;
  };
  std::vector<Peer> peers;
  Peer last;
  for (int peer = 0; peer < machine.communicator.size(); ++peer) {
    if (peer == rank) continue;
    last = {peer, last.send_offset + last.send_bytes, message(rank, peer, 0).size(),
            last.receive_offset + last.receive_bytes, message(peer, rank, 0).size()};
    peers.push_back(last);
  }

  Exchange exchange(machine, peers);
  CHECK((exchange.send_buffer() == nullptr) == (last.send_offset + last.send_bytes == 0));
  const auto queue = Queue::create(machine.device);
  for (int step = 0; step < 3; ++step) {
    for (const Peer& peer : peers) {
      queue->copy(static_cast<char*>(exchange.send_buffer()) + peer.send_offset,
                  message(rank, peer.rank, step).data(), peer.send_bytes);
    }
    exchange.start(*queue, step);
    exchange.finish(*queue);
    for (const Peer& peer : peers) {
      std::vector<std::uint8_t> received(peer.receive_bytes);
      queue->copy(received.data(), static_cast<char*>(exchange.receive_buffer()) + peer.receive_offset,
                  peer.receive_bytes);
      queue->finish();
      CHECK((received == message(peer.rank, rank, step)));
    }
  }
}
