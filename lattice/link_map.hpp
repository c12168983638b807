// Tells the sweeps which links of each cell are cut, at a quarter of a byte for a cell away from walls.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/direction.hpp"
#include "core/portable.hpp"

namespace bora {

/// A rank's cells lie in one array, which is stored and described in segments of this many.
inline constexpr int segment_size = 32;

/// A cell's place in that array.
struct Slot {
  std::uint32_t segment = 0;
  std::uint32_t lane = 0;

  static BORA_PORTABLE Slot of(std::int64_t index) {
    const auto place = static_cast<std::uint64_t>(index);
    return {static_cast<std::uint32_t>(place / segment_size),
            static_cast<std::uint32_t>(place % segment_size)};
  }
};

/// A cell's cut links as a `DirectionSet`. A sweep bounces back whatever leaves along them. A cell with
/// `corrected_bit` then adds a correction, which turns that into any other boundary rule.
using LinkWord = std::uint32_t;
inline constexpr LinkWord corrected_bit = 1U << rest_direction;
inline constexpr LinkWord wall_bits = (1U << direction_count) - 1;
/// The bits above `wall_bits` count the corrected cells that come earlier in the segment.
inline constexpr int correction_shift = direction_count;
/// A cell that is not fluid. What it stores is undefined.
inline constexpr LinkWord solid_word = 1U << 31;

struct alignas(8) SegmentLinks {
  std::uint32_t page = 0;  ///< which 32 words are this segment's
  std::uint32_t first_correction = 0;
};

inline constexpr std::uint32_t open_page = 0, solid_page = 1;

struct LinkMapView {
  const SegmentLinks* segments = nullptr;
  const LinkWord* words = nullptr;

  BORA_PORTABLE const LinkWord* page(std::uint32_t number) const {
    return words + std::size_t{number} * segment_size;
  }
  BORA_PORTABLE LinkWord word(Slot slot) const { return page(segments[slot.segment].page)[slot.lane]; }
  BORA_PORTABLE std::uint32_t correction(std::uint32_t segment, LinkWord word) const {
    return segments[segment].first_correction + (word >> correction_shift);
  }
};

/// Builds the map on the host. Segments that are alike, as along a flat wall, share a page.
class LinkMap {
 public:
  LinkMap();

  /// Appends whole segments. Corrected cells are numbered in the order in which they come.
  void append(std::span<const LinkWord> words);

  /// Whether any of `count` cells from `first` on is fluid.
  bool any_fluid(std::int64_t first, std::int64_t count) const;

  /// Whether any segment that holds one of those cells has a correction.
  bool any_corrected(std::int64_t first, std::int64_t count) const;

  std::int64_t corrections() const { return corrections_; }
  const std::vector<SegmentLinks>& segments() const { return segments_; }
  const std::vector<LinkWord>& words() const { return words_; }
  LinkMapView view() const { return {segments_.data(), words_.data()}; }

 private:
  using Page = std::array<LinkWord, segment_size>;
  std::uint32_t number_of(const Page& page);

  std::vector<SegmentLinks> segments_;
  std::vector<LinkWord> words_;
  std::vector<std::uint32_t> recent_;  ///< pages by their hash; a collision only costs a duplicate
  std::int64_t corrections_ = 0;
};

}  // namespace bora
