#include "lattice/link_map.hpp"

#include <algorithm>
#include <string_view>

namespace bora {

LinkMap::LinkMap() : words_(segment_size, 0), recent_(1 << 16, open_page) {
  words_.insert(words_.end(), segment_size, solid_word);
}

std::uint32_t LinkMap::number_of(const Page& page) {
  const std::string_view bytes(reinterpret_cast<const char*>(page.data()), sizeof page);
  std::uint32_t& number = recent_[std::hash<std::string_view>{}(bytes) % recent_.size()];
  if (!std::equal(page.begin(), page.end(), view().page(number))) {
    number = static_cast<std::uint32_t>(words_.size() / segment_size);
    words_.insert(words_.end(), page.begin(), page.end());
  }
  return number;
}

void LinkMap::append(std::span<const LinkWord> words) {
  for (; !words.empty(); words = words.subspan(segment_size)) {
    Page page;
    LinkWord any = 0, all = solid_word;
    for (int lane = 0; lane < segment_size; ++lane) {
      page[lane] = words[lane];
      any |= page[lane];
      all &= page[lane];
    }
    SegmentLinks& segment = segments_.emplace_back();
    segment.first_correction = static_cast<std::uint32_t>(corrections_);
    if (all != 0) {
      segment.page = solid_page;
    } else if (any != 0) {
      LinkWord earlier = 0;
      for (LinkWord& word : page) {
        if ((word & corrected_bit) != 0) word |= earlier++ << correction_shift;
      }
      corrections_ += earlier;
      segment.page = number_of(page);
    }
  }
}

bool LinkMap::any_fluid(std::int64_t first, std::int64_t count) const {
  for (std::int64_t index = first; index < first + count; ++index) {
    const Slot slot = Slot::of(index);
    if (segments_[slot.segment].page == solid_page) {
      index += segment_size - 1 - slot.lane;
    } else if (view().word(slot) != solid_word) {
      return true;
    }
  }
  return false;
}

bool LinkMap::any_corrected(std::int64_t first, std::int64_t count) const {
  const std::size_t after = Slot::of(first + count - 1).segment + 1;
  const std::int64_t end = after < segments_.size() ? segments_[after].first_correction : corrections_;
  return end > segments_[Slot::of(first).segment].first_correction;
}

}  // namespace bora
