// Sums up a link map in three bits for each vector of cells, so that a CPU's loops need hold no branch.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "lattice/link_map.hpp"
#include "lattice/simd.hpp"

namespace bora::cpu {

/// Each `index` is one at which a vector of T starts, and each place that is handed to a `body` counts from
/// there.
template <class T>
class VectorMap {
  static constexpr int lanes = T::size;

 public:
  /// Reads on in its link map, until it knows the cells before the index `end`.
  void extend(const LinkMapView& links, std::int64_t end) {
    links_ = links;
    groups_.resize(std::max<std::size_t>(groups_.size(), end / lanes / group + 1));
    for (; known_ * lanes < end; ++known_) {
      using Math = Arithmetic<T>;
      const auto bits = load_lanes<BitsOf<T>>(words(known_ * lanes));
      Group& vectors = groups_[known_ / group];
      // A count of earlier corrections may reach the solid's bit, so only the whole word tells.
      vectors.fluid |= std::uint64_t{!xsimd::all(bits == BitsOf<T>(solid_word))} << known_ % group;
      vectors.walled |= std::uint64_t{Math::any(bits, wall_bits)} << known_ % group;
      vectors.corrected |= std::uint64_t{Math::any(bits, corrected_bit)} << known_ % group;
    }
  }

  BORA_PORTABLE const LinkWord* words(std::int64_t index) const {
    const auto [segment, lane] = Slot::of(index);
    return links_.page(links_.segments[segment].page) + lane;
  }

  /// Asks for what `words` will read.
  BORA_PORTABLE void prefetch(std::int64_t index, int cells) const {
    for (int x = 0; x < cells; x += cache_line / sizeof(SegmentLinks) * segment_size)
      __builtin_prefetch(links_.segments + Slot::of(index + x).segment);
  }

  /// Calls `body(x)` for each vector with a cut link.
  BORA_PORTABLE void for_each_walled(std::int64_t index, int cells, auto&& body) const {
    const std::uint64_t first = index / lanes, last = first + (cells + lanes - 1) / lanes;
    for (std::uint64_t start = first; start < last; start += group - start % group) {
      std::uint64_t left = groups_[start / group].walled >> start % group;
      if (last - start < group) left &= (std::uint64_t{1} << (last - start)) - 1;
      for (; left != 0; left &= left - 1)
        body(static_cast<int>(start - first + std::countr_zero(left)) * lanes);
    }
  }

  /// Calls `body(begin, end)` for each stretch of vectors with fluid.
  BORA_PORTABLE void for_each_fluid(std::int64_t index, int cells, auto&& body) const {
    for (int begin = 0, end = 0; (begin = find(index, end, cells, fluid)) < cells; body(begin, end))
      end = find(index, begin, cells, [](const Group& vectors) { return ~vectors.fluid; });
  }

  /// The same, with a third argument. It tells if each of the stretch's vectors has a correction, or none.
  BORA_PORTABLE void for_each_alike(std::int64_t index, int cells, auto&& body) const {
    for (int begin = 0, end = 0; (begin = find(index, end, cells, fluid)) < cells;) {
      end = find(index, begin, cells, [](const Group& vectors) { return ~vectors.corrected; });
      const bool is_corrected = end > begin;
      if (!is_corrected)
        end = find(index, begin, cells,
                   [](const Group& vectors) { return ~vectors.fluid | vectors.corrected; });
      body(begin, end, is_corrected);
    }
  }

 private:
  static constexpr unsigned group = 64;
  struct Group {
    std::uint64_t fluid = 0, walled = 0, corrected = 0;
  };
  static constexpr auto fluid = [](const Group& vectors) { return vectors.fluid; };

  /// The first vector from `x` on whose bit is set, or else the first past the `cells`.
  BORA_PORTABLE int find(std::uint64_t index, unsigned x, unsigned cells, auto bits_of) const {
    const std::uint64_t first = index / lanes, last = (index + cells + lanes - 1) / lanes;
    std::uint64_t vector = first + x / lanes;
    while (vector < last) {
      const std::uint64_t bits = bits_of(groups_[vector / group]) >> vector % group;
      vector += bits != 0 ? std::countr_zero(bits) : group - vector % group;
      if (bits != 0) break;
    }
    return static_cast<int>(std::min(vector, last) - first) * lanes;
  }

  LinkMapView links_;
  std::vector<Group> groups_;
  std::int64_t known_ = 0;  ///< vectors
};

}  // namespace bora::cpu
