#include "solver/halos.hpp"

#include <map>

#include "core/profile.hpp"

namespace bora {
namespace {

/// The boxes that go to, or come from, one rank. `second` addresses the message.
using Message = std::vector<MappedBox>;

/// Lays a message out in its buffer from `cells` on, as a field of its own in whole segments.
void place(Message& message, std::int64_t& cells) {
  for (MappedBox& part : message) {
    part.second = Addressing::packed(part.box, cells);
    cells += part.box.count();
  }
  cells += -cells & (segment_size - 1);
}

}  // namespace

Halos::Halos(Subdomain& subdomain) : subdomain_(subdomain), sent_(subdomain.arena.blocks.size()) {
  const Plan& plan = subdomain.plan;
  const Arena& arena = subdomain.arena;
  const int rank = plan.machine.communicator.rank();
  std::vector<MappedBox> local, packing, unpacking;
  std::map<int, std::pair<Message, Message>> messages;
  for (const HaloOverlap& overlap :
       halo_overlaps(plan.grid(), plan.decomposition, rank, plan.execution.halo_width)) {
    const int sender = plan.decomposition.blocks[overlap.from].rank;
    const int receiver = plan.decomposition.blocks[overlap.to].rank;
    const Addressing from = sender == rank ? arena.block(overlap.from).at : Addressing{};
    const Addressing to =
        receiver == rank ? arena.block(overlap.to).at.seen_from(overlap.shift) : Addressing{};
    if (sender == receiver) {
      local.push_back({overlap.cells, from, to});
    } else if (sender == rank) {
      messages[receiver].first.push_back({overlap.cells, from});
      sent_[overlap.from - arena.blocks.front().number].push_back(overlap.cells);
    } else {
      messages[sender].second.push_back({overlap.cells, to});
    }
  }

  std::vector<Peer> peers;
  std::int64_t sent = 0, received = 0;
  const auto bytes = [&](std::int64_t cells) {
    return static_cast<std::size_t>(cells * subdomain.facts.cell_bytes);
  };
  for (auto& [other, both] : messages) {
    Peer peer{.rank = other, .send_offset = bytes(sent), .receive_offset = bytes(received)};
    place(both.first, sent);
    place(both.second, received);
    peer.send_bytes = bytes(sent) - peer.send_offset;
    peer.receive_bytes = bytes(received) - peer.receive_offset;
    peers.push_back(peer);
    packing.insert(packing.end(), both.first.begin(), both.first.end());
    for (const MappedBox& part : both.second) unpacking.push_back({part.box, part.second, part.first});
  }
  local_ = subdomain.upload(subdomain.in_pieces(local));
  packing_ = subdomain.upload(subdomain.in_pieces(packing));
  unpacking_ = subdomain.upload(subdomain.in_pieces(unpacking));
  if (!peers.empty()) exchange_ = std::make_unique<Exchange>(plan.machine, std::move(peers));
  subdomain.device_bytes += static_cast<std::int64_t>(bytes(sent + received));
}

void Halos::copy_local(Queue& queue, void* field) {
  if (local_.size() == 0) return;
  const PhaseScope scope(Phase::pack, &queue);
  subdomain_.kernels->copy(queue, all_of(local_), field, field);
}

void Halos::pack(Queue& queue, const void* field) {
  const PhaseScope scope(Phase::pack, &queue);
  subdomain_.kernels->copy(queue, all_of(packing_), field, exchange_->send_buffer());
}

void Halos::unpack(Queue& queue, void* field) {
  const PhaseScope scope(Phase::unpack, &queue);
  subdomain_.kernels->copy(queue, all_of(unpacking_), exchange_->receive_buffer(), field);
}

void Halos::refresh(std::int64_t step) {
  Queue& queue = *subdomain_.queue;
  copy_local(queue, subdomain_.state());
  if (!is_remote()) return;
  pack(queue, subdomain_.state());
  send(queue, step);
  receive(queue);
  unpack(queue, subdomain_.state());
}

}  // namespace bora
