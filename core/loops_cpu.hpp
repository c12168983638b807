// Parallel loops on the CPU. core/loops_gpu.cuh has the same ones for the GPU.
#pragma once

#include <cstdint>
#include <span>

#include "core/device.hpp"
#include "core/mapped_box.hpp"

namespace bora {

struct CpuLoops {
  /// Calls `body(i)` for each i below `count`.
  template <class Body>
  static void for_each(Queue& /*queue*/, std::int64_t count, const Body& body) {
#pragma omp parallel for schedule(static) if (count > 128)
    for (std::int64_t i = 0; i < count; ++i) call(body, i);
  }

  /// Calls `body(piece, cell)` for each cell of each piece.
  template <class Body>
  static void for_each(Queue& /*queue*/, std::span<const MappedBox> pieces, const Body& body) {
#pragma omp parallel for schedule(dynamic) if (pieces.size() > 1)
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      const MappedBox piece = pieces[i];
      call([&] { for_each_cell(piece.box, [&](Index cell) { body(piece, cell); }); });
    }
  }

  /// Gives each piece a tally, to which `body(piece, cell, tally)` adds each cell, in a fixed order.
  template <class Tally, class Body>
  static void reduce(Queue& /*queue*/, std::span<const MappedBox> pieces, Tally* tallies, const Body& body) {
#pragma omp parallel for schedule(dynamic) if (pieces.size() > 1)
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      const MappedBox piece = pieces[i];
      Tally tally{};
      call([&] { for_each_cell(piece.box, [&](Index cell) { body(piece, cell, tally); }); });
      tallies[i] = tally;
    }
  }

 private:
  /// Cell code is many small lambdas, which keep a cell in registers only if every one is inlined.
  template <class Body, class... Arguments>
  [[gnu::flatten]] static void call(const Body& body, Arguments... arguments) {
    body(arguments...);
  }
};

}  // namespace bora
