// Where a CPU thread keeps collided populations until they have streamed. Each direction has a ring of rows,
// which come in the order of the march.
#pragma once

#include <algorithm>
#include <array>

#include "core/device.hpp"
#include "lattice/cpu/strip.hpp"
#include "lattice/simd.hpp"
#include "lattice/stencil.hpp"

namespace bora::cpu {

/// Where a cell's population lies: in which of a list of rows, and how far from the cell's own place there.
struct RingPlace {
  int row, offset;
};

template <class S, class Real>
class Rings {
  using T = Simd<Real>;
  static constexpr int lanes = T::size, all = in_set(S::sets, 0);

  /// In 3D, falling populations are read after a row, level ones after a plane, and rising ones after two.
  /// The rings of each kind turn together.
  static constexpr int kinds = S::dimensions == 3 ? 3 : 1;
  static constexpr int kind_of(int direction) { return kinds == 3 ? component(direction, 2) + 1 : 0; }

 public:
  /// The cells of a row with its margins, and of a batch of rows.
  static constexpr int most_pitch = widest_strip(S::dimensions) + 3 * lanes;
  static constexpr int most_batch = std::max(batch_cells, most_pitch);

  /// The most rows in a tile's plane, where none is longer than this.
  static int most_rows(int steps, std::int64_t row_length) {
    const int pitch = row_length > widest_strip(S::dimensions)
                          ? most_pitch
                          : static_cast<int>(row_length + lanes - 1) / lanes * lanes;
    return std::clamp(most_plane / steps / pitch, fewest_rows, 128);
  }

  using LeavingRows = std::array<Real*, kinds>;
  /// For each kind, by the direction's part across the rows.
  using ArrivingRows = std::array<Real*, 3 * kinds>;

  static constexpr RingPlace leaving_place(int i) { return {kind_of(i), starts[i]}; }
  static constexpr RingPlace arriving_place(int i) {
    return {3 * kind_of(i) + 1 + component(i, 1), starts[i] - component(i, 0)};
  }

  /// The populations that a vector of cells sends out.
  struct Leaving {
    const LeavingRows& rows;
    std::int64_t x;

    BORA_PORTABLE T& operator[](int i) const {
      return *reinterpret_cast<T*>(rows[leaving_place(i).row] + leaving_place(i).offset + x);
    }
  };

  /// The populations that stream to a vector of cells. Each is loaded where it is used, which spares
  /// registers.
  struct Arriving {
    const ArrivingRows& rows;
    std::int64_t x;

    BORA_PORTABLE T operator[](int i) const {
      return T::load_unaligned(rows[arriving_place(i).row] + arriving_place(i).offset + x);
    }
  };

  /// `plane_rows` includes the halo, and is at most four more than `most_rows`.
  void prepare(int pitch, int plane_rows, int batch_rows) {
    if (numbers_.size() == 0)
      numbers_ = Buffer<Real>(Memory::host,
                              std::max<std::size_t>(starts[all], kinds == 3 ? huge_page / sizeof(Real) : 0));
    pitch_ = pitch;
    plane_rows_ = plane_rows;
    for (int kind = 0; kind < kinds; ++kind)
      rings_[kind] = {kind * plane_rows + 2 + batches(kind) * batch_rows, 0};
  }

  /// Goes on to the next batch.
  void advance(int rows) {
    for (Ring& ring : rings_) ring.batch += ring.batch + rows < ring.length ? rows : rows - ring.length;
  }

  /// For a row of the batch. Lowers `count` to the rows that follow on from there, before a ring ends.
  BORA_PORTABLE LeavingRows leaving(int row, int& count) const {
    LeavingRows rows;
    unroll<kinds>([&]<int K>() { rows[K] = find(rings_[K], row, count); });
    return rows;
  }

  /// The same for the row that it completes, which is the one before it and, in 3D, in the plane before. That
  /// starts `x` cells later.
  BORA_PORTABLE ArrivingRows arriving(int row, int x, int& count) const {
    ArrivingRows rows;
    unroll<3 * kinds>(
        [&]<int I>() { rows[I] = find(rings_[I / 3], row - I / 3 * plane_rows_ - I % 3, count) + x; });
    return rows;
  }

 private:
  /// More rows waste less on halos. These cells fill a second-level cache, or spill a little into the third.
  static constexpr int fewest_rows = 8;
  static constexpr int most_plane =
      std::max<int>((1280 << 10) / (place_among<S::has> * sizeof(Real)), fewest_rows* most_pitch);
  static constexpr std::size_t huge_page = 2 << 20;

  /// Each end of a ring breaks a batch in pieces, so the shortest rings get room for several.
  static constexpr int batches(int kind) { return kind == 0 ? 4 : 1; }

  /// Where each direction's ring starts, and then where the last ends. Constants spare the loops' registers.
  /// They lie an odd number of cache lines apart, so that they fall in different sets of the cache.
  static constexpr auto starts = [] {
    constexpr int line = cache_line / sizeof(Real);
    std::array<int, all + 1> table{line};
    for (int i = 0; i < all; ++i) {
      const int kind = kind_of(i),
                cells = kind * (most_plane + 4 * most_pitch) + 2 * most_pitch + batches(kind) * most_batch;
      table[i + 1] = table[i] + (S::has(i) ? (cells / line / 64 * 64 + 64 + 19) * line : 0);
    }
    return table;
  }();

  /// In rows.
  struct Ring {
    int length, batch;
  };

  BORA_PORTABLE Real* find(Ring ring, int row, int& count) const {
    row += ring.batch;
    row += row < 0 ? ring.length : row >= ring.length ? -ring.length : 0;
    count = std::min(count, ring.length - row);
    return numbers_.data() + row * pitch_;
  }

  Buffer<Real> numbers_;
  std::array<Ring, kinds> rings_{};
  int pitch_ = 0, plane_rows_ = 0;
};

}  // namespace bora::cpu
