// Keeps the halos of a rank's blocks equal to the cells that they stand for.
#pragma once

#include <memory>
#include <vector>

#include "core/exchange.hpp"
#include "solver/subdomain.hpp"

namespace bora {

class Halos {
 public:
  explicit Halos(Subdomain& subdomain);

  /// Whether any halo involves another rank.
  bool is_remote() const { return exchange_ != nullptr; }
  /// The cells of a block of the arena that other ranks need.
  const std::vector<Box>& sent_from(std::size_t block) const { return sent_[block]; }

  /// Fills the halos that this rank's own blocks supply.
  void copy_local(Queue& queue, void* field);
  void pack(Queue& queue, const void* field);
  /// Waits for the packing, and sends.
  void send(Queue& queue, std::int64_t step) { exchange_->start(queue, step); }
  void receive(Queue& queue) { exchange_->finish(queue); }
  void unpack(Queue& queue, void* field);

  /// All of the above, on the current state.
  void refresh(std::int64_t step);

 private:
  Subdomain& subdomain_;
  std::vector<std::vector<Box>> sent_;
  Buffer<MappedBox> local_, packing_, unpacking_;
  std::unique_ptr<Exchange> exchange_;
};

}  // namespace bora
