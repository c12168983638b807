// One rank's share of a simulation, on its device: the state, and the geometry that the kernels read.
#pragma once

#include <memory>
#include <vector>

#include "boundary/link_table.hpp"
#include "geometry/statistics.hpp"
#include "lattice/state.hpp"
#include "solver/drive.hpp"
#include "solver/kernels.hpp"
#include "solver/plan.hpp"
#include "solver/state_buffers.hpp"

namespace bora {

template <class T>
std::span<const T> all_of(const Buffer<T>& buffer) {
  return {buffer.data(), buffer.size()};
}

class Subdomain {
 public:
  /// Steps in a batch, at most.
  static constexpr int batch_limit = 64;

  /// Builds this rank's geometry, and leaves the state undefined. Does not communicate.
  explicit Subdomain(const Plan& plan);

  /// A copy on the device that counts towards `device_bytes`.
  template <class T>
  Buffer<T> upload(const std::vector<T>& values) {
    device_bytes += static_cast<std::int64_t>(values.size() * sizeof(T));
    return Buffer<T>(*queue, values);
  }

  template <class T>
  Buffer<T> reserve(std::size_t size) {
    device_bytes += static_cast<std::int64_t>(size * sizeof(T));
    return Buffer<T>(memory_of(queue->device()), size);
  }

  /// Boxes in pieces of a size that suits the device's loops.
  std::vector<MappedBox> in_pieces(const std::vector<MappedBox>& boxes) const;

  void* state() const { return buffers.side(side); }
  LinkMapView link_map() const { return {segments_.data(), words_.data()}; }

  /// Gives the device the rules' factors for `steps` steps from `step`, which is at most one batch.
  void load_factors(std::int64_t step, int steps);
  /// For the step at `offset` among those.
  RuleInput rule_input(int offset, const void* field) const {
    return {field, links_.data(), factors_.data() + offset * drive.channels()};
  }

  /// The whole states of some cells of the arena, one after another.
  std::vector<double> read(const Buffer<std::int64_t>& cells) const;

  /// The fluid's velocity in a state that `read` gave, in lattice units.
  Vec velocity_in(const double* state) const;
  /// Its temperature less the reference, K; 0 without a heat model.
  double scalar_in(const double* state) const {
    return plan.setup.heat ? state[state_size(arena.march + 1)] : 0;
  }

  const Plan& plan;
  std::unique_ptr<Queue> queue;
  std::unique_ptr<Kernels> kernels;
  SchemeFacts facts;
  Arena arena;
  StateBuffers buffers;
  int side = 0;  ///< where in `buffers` the state is
  Drive drive;
  LinkTable table;
  MaterialCounter materials;
  std::int64_t device_bytes = 0;
  /// The owned cells, with `second` numbering those of the whole grid.
  Buffer<MappedBox> owned;

 private:
  void build_geometry();

  Buffer<SegmentLinks> segments_;
  Buffer<LinkWord> words_;
  Buffer<Link> links_;
  Buffer<double> factors_;  ///< for each step of a batch and each channel
};

}  // namespace bora
