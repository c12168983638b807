// Where the N words of each cell lie within its segment.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "core/unroll.hpp"
#include "lattice/link_map.hpp"

namespace bora {

/// For the CPU: each word of `Lanes` neighbouring cells lies side by side, as one vector.
template <class Word, int N, int Lanes>
struct VectorLayout {
  using Cell = std::array<Word, N>;

  static BORA_PORTABLE std::size_t offset(Slot slot) {
    const std::size_t lane = slot.lane % Lanes;
    return (std::size_t{slot.segment} * segment_size + slot.lane - lane) * N + lane;
  }

  static BORA_PORTABLE Cell load(const void* field, Slot slot) {
    Cell cell;
    unroll<N>([&]<int I>() { cell[I] = static_cast<const Word*>(field)[offset(slot) + I * Lanes]; });
    return cell;
  }

  static BORA_PORTABLE void store(void* field, Slot slot, const Cell& cell) {
    unroll<N>([&]<int I>() { static_cast<Word*>(field)[offset(slot) + I * Lanes] = cell[I]; });
  }

  template <class Code>
  static BORA_PORTABLE void unpack(const Cell& cell, std::array<Code, N>& codes) {
    unroll<N>([&]<int I>() { codes[I] = cell[I]; });
  }

  template <class Code>
  static BORA_PORTABLE Cell pack(const std::array<Code, N>& codes) {
    Cell cell;
    unroll<N>([&]<int I>() { cell[I] = static_cast<Word>(codes[I]); });
    return cell;
  }
};

/// For the GPU: a cell's words are grouped so that a thread moves 16 bytes at a time, and those that are left
/// over one by one.
template <class Word, int N>
struct GroupLayout {
  static constexpr bool paired = sizeof(Word) == 2;
  /// What a register holds: a word, or two 16-bit ones.
  using Unit = std::conditional_t<paired, std::uint32_t, Word>;
  static constexpr int bytes = N * sizeof(Word),
                       group_bytes = bytes < 16 ? std::bit_floor(unsigned{bytes}) : 16;
  static constexpr int groups = bytes / group_bytes, group_units = group_bytes / sizeof(Unit);
  static constexpr int singles = bytes % group_bytes / sizeof(Word), first_single = N - singles;

  struct alignas(group_bytes) Group {
    std::array<Unit, group_units> units;
  };
  struct Cell {
    std::array<Group, groups> grouped;
    std::array<Unit, singles> single;
  };

  static BORA_PORTABLE Cell load(const void* field, Slot slot) {
    const Word* segment = static_cast<const Word*>(field) + std::size_t{slot.segment} * (segment_size * N);
    const Group* group = reinterpret_cast<const Group*>(segment) + slot.lane;
    Cell cell;
    unroll<groups>([&]<int G>() { cell.grouped[G] = group[G * segment_size]; });
    unroll<singles>(
        [&]<int I>() { cell.single[I] = (segment + slot.lane)[(first_single + I) * segment_size]; });
    return cell;
  }

  static BORA_PORTABLE void store(void* field, Slot slot, const Cell& cell) {
    Word* segment = static_cast<Word*>(field) + std::size_t{slot.segment} * (segment_size * N);
    Group* group = reinterpret_cast<Group*>(segment) + slot.lane;
    unroll<groups>([&]<int G>() { group[G * segment_size] = cell.grouped[G]; });
    unroll<singles>([&]<int I>() {
      (segment + slot.lane)[(first_single + I) * segment_size] = static_cast<Word>(cell.single[I]);
    });
  }

  template <class Code>
  static BORA_PORTABLE void unpack(const Cell& cell, std::array<Code, N>& codes) {
    unroll<groups * group_units>([&]<int I>() {
      const Unit unit = cell.grouped[I / group_units].units[I % group_units];
      if constexpr (paired) {
        codes[2 * I] = unit & 0xFFFFU;
        codes[2 * I + 1] = unit >> 16;
      } else {
        codes[I] = unit;
      }
    });
    unroll<singles>([&]<int I>() { codes[first_single + I] = cell.single[I]; });
  }

  template <class Code>
  static BORA_PORTABLE Cell pack(const std::array<Code, N>& codes) {
    Cell cell;
    unroll<groups * group_units>([&]<int I>() {
      Unit& unit = cell.grouped[I / group_units].units[I % group_units];
      if constexpr (paired) {
        unit = (codes[2 * I] & 0xFFFFU) | codes[2 * I + 1] << 16;
      } else {
        unit = codes[I];
      }
    });
    unroll<singles>([&]<int I>() { cell.single[I] = codes[first_single + I]; });
    return cell;
  }
};

}  // namespace bora
