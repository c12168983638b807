// One CPU thread's passes through tiles. In a pass of two steps, the second takes each batch of rows as the
// first completes it, so the state between them never reaches memory.
#pragma once

#include <algorithm>
#include <array>

#include "lattice/cpu/march.hpp"

namespace bora::cpu {

template <class Sc>
class Worker {
  using Word = typename Sc::Format::Word;
  using Step = typename March<Sc>::Step;
  static constexpr int reach = Sc::dimensions - 2, lanes = Simd<typename Sc::Real>::size;
  static constexpr int most_batch = Rings<typename Sc::Directions, typename Sc::Real>::most_batch;

 public:
  void run(const typename Loops<Sc>::Shared& shared, const ordered::TunedLoops* tuned, int steps,
           const Tile& tile, bool past_cache) {
    [[maybe_unused]] const SweepScope scope;
    const Pass& pass = shared.pass;
    const int width = strip_width(tile.size.x);
    for (Strip strip(tile, Sc::dimensions); strip.begin < tile.size.x; strip.begin += width) {
      strip.end = std::min(strip.begin + width, tile.size.x);
      march({shared,
             tuned,
             strip,
             {static_cast<const Word*>(pass.source), strip.in_arena},
             {static_cast<Word*>(pass.destination), strip.in_arena},
             pass.corrections[steps - 1],
             past_cache,
             steps == 1},
            steps);
    }
  }

 private:
  /// The width of the strips that rows of this length are cut into.
  static int strip_width(std::int64_t row_length) {
    const std::int64_t strips = (row_length - 1) / widest_strip(Sc::dimensions) + 1;
    return static_cast<int>((row_length + strips * lanes - 1) / (strips * lanes) * lanes);
  }

  void march(Step last, int steps) {
    const Strip& strip = last.strip;
    const auto source = last.source;
    const Strip wider = strip.widened(lanes);
    const Vec3<std::int32_t> shift = wider.low - strip.low;
    Step first{last.shared,
               last.tuned,
               wider,
               {source.words, wider.in_arena},
               {relay_.data(), {}},
               last.shared.pass.corrections[0],
               false,
               false};

    const int pitch = March<Sc>::pitch_of(wider), rows = strip.size.y + 2 * steps;
    const int batches = (rows - 1) / std::max(batch_cells / pitch, 1) + 1;
    const int batch_rows = (rows - 1) / batches + 1;
    if (steps == 2) first_.prepare(first, batch_rows);
    last_.prepare(last, batch_rows);

    for (int z = -steps * reach; z < strip.size.z + steps * reach; ++z) {
      for (int y = -steps; y < strip.size.y + steps; y += batch_rows) {
        // From this batch to the next, in the state.
        const bool ends_plane = y + batch_rows >= strip.size.y + steps;
        const std::int64_t onward = ends_plane ? source.strides(0, -steps, 1) - source.strides(0, y, 0)
                                               : batch_rows * source.strides.row;
        last.ahead = {source.words + onward * Sc::stored_size, source.strides};
        if (steps == 1) {
          last_.take(last, y, y + batch_rows, z);
          continue;
        }
        // Both steps fetch the first one's next batch. The second is a row and a plane behind it.
        first.ahead = {last.ahead.words, wider.in_arena};
        last.ahead.words += (source.strides(0, 1, reach) - source.strides.first) * Sc::stored_size +
                            lanes * Sc::stored_size / 2;
        first.destination.strides = {-wider.begin - (y + shift.y - 1) * pitch, pitch};
        last.source = {relay_.data(), {-wider.begin - (y - 1) * pitch, pitch}};
        first_.take(first, y + shift.y, y + shift.y + batch_rows, z + shift.z);
        last_.take(last, y - 1, y - 1 + batch_rows, z - reach);
      }
    }
  }

  March<Sc> first_, last_;
  /// A batch of rows, on its way from a first step to a second.
  alignas(cache_line) std::array<Word, most_batch * Sc::stored_size> relay_{};
};

}  // namespace bora::cpu
