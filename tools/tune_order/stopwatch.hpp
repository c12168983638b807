// Times a loop in the processor's cycles, on batches of zeros that come from the second-level cache.
#pragma once

#include <x86intrin.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "lattice/cpu/rings.hpp"
#include "lattice/ordered/machine_code.hpp"

namespace bora::ordered {

template <class S>
class Stopwatch {
 public:
  explicit Stopwatch(bool emits) : emits_(emits) {
    // Each batch meets the cache's sets in another way, so that no order is tuned to one.
    rings_.prepare(pitch, 7, rows);
    for (int batch = 0; batch < batches; ++batch, rings_.advance(rows)) {
      int count = rows;
      std::ranges::copy(rings_.leaving(0, count), leaving_[batch].begin() + 1);
      leaving_[batch][0] = keeps_.data();
      arriving_[batch] = rings_.arriving(0, 0, count);
    }
  }

  /// For each vector.
  double cycles(MachineCode::Function function, int repeats) {
    const SweepScope scope;
    const double before = cycles_per_tick();
    const double ticks = shortest(repeats, [&] {
      for (int batch = 0; batch < batches; ++batch) {
        function(emits_ ? leaving_[batch].data() : arriving_[batch].data(), 0, cells,
                 &states_.data()[batch * state_numbers],
                 &states_.data()[(batch + 1) % batches * state_numbers]);
      }
    });
    return ticks * std::max(before, cycles_per_tick()) * Simd<float>::size / (batches * cells);
  }

 private:
  static constexpr int batches = 3, rows = 2, pitch = 208, cells = rows * pitch, state_numbers = 9 * cells;

  static double shortest(int repeats, auto body) {
    double best = 1e18;
    for (int i = 0; i < repeats; ++i) {
      _mm_lfence();
      const auto start = __rdtsc();
      body();
      _mm_lfence();
      best = std::min(best, static_cast<double>(__rdtsc() - start));
    }
    return best;
  }

  /// The clock changes from moment to moment. A multiplication of integers always takes three cycles.
  static double cycles_per_tick() {
    constexpr int count = 1600;
    return 3 * count / shortest(2, [] {
             std::int64_t number = 1;
#pragma GCC unroll 4
             for (int i = 0; i < count; ++i) asm volatile("imul %0, %0" : "+r"(number));
           });
  }

  bool emits_;
  cpu::Rings<S, float> rings_;
  std::array<std::array<float*, 4>, batches> leaving_{};
  std::array<typename cpu::Rings<S, float>::ArrivingRows, batches> arriving_{};
  Buffer<float> states_{Memory::host, batches * state_numbers}, keeps_{Memory::host, cells};
};

}  // namespace bora::ordered
