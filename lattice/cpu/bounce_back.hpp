// Bounce-back, outside a CPU sweep's loops. What leaves along a cut link is held until its cell is about to
// gather, and is then written over what would have arrived. So it does not matter what lies beyond.
#pragma once

#include <array>
#include <bit>

#include "lattice/cpu/rings.hpp"
#include "lattice/cpu/vector_map.hpp"

namespace bora::cpu {

/// Cells must be sent back in the order in which they were held.
template <class S, class Real>
class BounceBack {
  using T = Simd<Real>;
  using Math = Arithmetic<T>;
  using Bits = BitsOf<T>;
  using Places = Rings<S, Real>;
  static constexpr int lanes = T::size;

 public:
  /// Makes room for this many cells to be held at once.
  void prepare(std::size_t cells) {
    const std::size_t size = (cells / lanes + 2) * most_held;
    if (queue_.size() < size) queue_ = Buffer<T>(Memory::host, size);
    holding_ = sending_ = queue_.data();
    last_start_ = queue_.data() + size - most_held;
  }

  /// For the `cells` from an `index` on, which are at `x` in the `rows`.
  [[gnu::flatten]] void hold(const VectorMap<T>& map, std::int64_t index, int cells,
                             const typename Places::LeavingRows rows, int x) {
    T* next = holding_;
    map.for_each_walled(index, cells, [&](int at) {
      const auto words = load_lanes<Bits>(map.words(index + at));
      *(next = start(next)) = Math::from_bits(words);
      for_each_cut(words, [&](const Link& link) {
        *++next = T::load_aligned(rows[link.leaving.row] + link.leaving.offset + x + at);
      });
      ++next;
    });
    holding_ = next;
  }

  [[gnu::flatten]] void send_back(const VectorMap<T>& map, std::int64_t index, int cells,
                                  const typename Places::ArrivingRows rows) {
    T* next = sending_;
    map.for_each_walled(index, cells, [&](int at) {
      const Bits words = Math::to_bits(*(next = start(next)));
      for_each_cut(words, [&](const Link& link) {
        Real* const place = rows[link.arriving.row] + link.arriving.offset + at;
        Math::where_any(words, link.bit, *++next, T::load_unaligned(place)).store_unaligned(place);
      });
      ++next;
    });
    sending_ = next;
  }

 private:
  /// For a vector: its link words, and the populations of each direction that is cut in any of its cells.
  static constexpr int most_held = 1 + place_among<S::has>;

  struct Link {
    RingPlace leaving, arriving;
    LinkWord bit;
  };
  static constexpr auto links = [] {
    std::array<Link, in_set(S::sets, 0)> table{};
    for (int i = 0; i < std::ssize(table); ++i)
      table[i] = {Places::leaving_place(i), Places::arriving_place(reversed(i)), 1U << heading_of(i)};
    return table;
  }();
  static constexpr auto headings = [] {
    std::array<DirectionSet, S::sets> table{};
    for (int i = 0; i < std::ssize(links); ++i) table[i / direction_count] |= S::has(i) ? links[i].bit : 0;
    return table;
  }();

  /// The links that a wall across x cuts.
  template <int Side>
  static constexpr DirectionSet facing = [] {
    DirectionSet set = 0;
    for (int i = 0; i < direction_count; ++i) set |= S::has(i) && component(i, 0) == Side ? links[i].bit : 0;
    return set;
  }();

  template <int Side>
  static BORA_PORTABLE void for_each_facing(auto&& body) {
    for_each_direction<S>([&]<int I>() {
      if constexpr (component(I, 0) == Side) body(links[I]);
    });
  }

  static BORA_PORTABLE void for_each_cut(Bits words, auto&& body) {
    LinkWord cut = 0;
    for (int lane = 0; lane < lanes; ++lane)
      cut |= reinterpret_cast<NativeVector<typename Bits::value_type>>(words.data)[lane];
    cut &= wall_bits & ~corrected_bit;
    // A box has these in every row. Directions that the compiler knows are quicker.
    if (cut == facing<-1>) return for_each_facing<-1>(body);
    if (cut == facing<1>) return for_each_facing<1>(body);
    unroll<S::sets>([&]<int Set>() {
      for (DirectionSet left = cut & headings[Set]; left != 0; left &= left - 1)
        body(links[in_set(Set, std::countr_zero(left))]);
    });
  }

  /// Of a vector's part of the queue, which is a ring too long to stay in the cache.
  BORA_PORTABLE T* start(T* next) const {
    unroll<lines_in(6 * sizeof(T))>(
        [&]<int I>() { __builtin_prefetch(reinterpret_cast<char*>(next) + (8 + I) * cache_line); });
    return next > last_start_ ? queue_.data() : next;
  }

  Buffer<T> queue_;
  T *holding_ = nullptr, *sending_ = nullptr, *last_start_ = nullptr;
};

}  // namespace bora::cpu
