// Parallel loops on the CPU. core/loops_gpu.cuh has the same ones for the GPU.
#pragma once

#include <cstdint>
#include <span>

#include "core/device.hpp"
#include "core/window.hpp"

namespace bora {

struct CpuLoops {
  /// Calls `body(i)` for each i below `count`.
  template <class Body>
  static void for_each(Queue& /*queue*/, std::int64_t count, const Body& body) {
#pragma omp parallel for schedule(static) if (count > 128)
    for (std::int64_t i = 0; i < count; ++i) body(i);
  }

  /// Calls `body(window, cell)` for each cell of each window.
  template <class Body>
  static void for_each(Queue& /*queue*/, std::span<const Window> windows, const Body& body) {
#pragma omp parallel for schedule(dynamic) if (windows.size() > 1)
    for (std::size_t i = 0; i < windows.size(); ++i) {
      const Window window = windows[i];
      for_each_cell(window.box, [&](Index cell) { body(window, cell); });
    }
  }

  /// Gives each window a tally, to which `body(window, cell, tally)` adds each cell, in a fixed order.
  template <class Tally, class Body>
  static void reduce(Queue& /*queue*/, std::span<const Window> windows, Tally* tallies, const Body& body) {
#pragma omp parallel for schedule(dynamic) if (windows.size() > 1)
    for (std::size_t i = 0; i < windows.size(); ++i) {
      const Window window = windows[i];
      Tally tally{};
      for_each_cell(window.box, [&](Index cell) { body(window, cell, tally); });
      tallies[i] = tally;
    }
  }
};

}  // namespace bora
