#include "tests/catch.hpp"

#include <algorithm>
#include <random>

#include "lattice/tiling.hpp"

using namespace bora;

namespace {

int between(std::mt19937& random, int low, int high) {
  return std::uniform_int_distribution(low, high)(random);
}

/// Stretches of fluid and solid, with some corrected cells.
std::vector<LinkWord> random_words(std::mt19937& random, std::int64_t count) {
  std::vector<LinkWord> words;
  while (std::ssize(words) < count) {
    const std::array<LinkWord, 4> kinds{0, solid_word, 5, corrected_bit | 64};
    const int kind = between(random, 0, 3);
    words.insert(words.end(), between(random, 1, kind == 1 ? 3000 : 40), kinds.at(kind));
  }
  words.resize(count);
  return words;
}

}  // namespace

TEST_CASE("the link map gives back each word, and numbers corrected cells in order") {
  std::mt19937 random(2);
  const std::vector<LinkWord> words = random_words(random, std::int64_t{segment_size} * 4000);
  LinkMap map;
  map.append(words);
  std::uint32_t corrections = 0;
  std::int64_t wrong = 0;
  for (std::int64_t i = 0; i < std::ssize(words); ++i) {
    const LinkWord word = map.view().word(Slot::of(i));
    if ((words[i] & corrected_bit) == 0) {
      wrong += word != words[i] ? 1 : 0;
    } else {
      wrong +=
          (word & wall_bits) != words[i] || map.view().correction(Slot::of(i).segment, word) != corrections++
              ? 1
              : 0;
    }
  }
  CHECK(wrong == 0);
  CHECK(map.corrections() == corrections);
}

TEST_CASE("edge and interior tiles cover each owned fluid cell once, and the interior holds nothing sent") {
  std::mt19937 random(3);
  for (int trial = 0; trial < 40; ++trial) {
    Grid grid;
    grid.dimensions = between(random, 2, 3);
    grid.cells = {between(random, 8, 90), between(random, 8, 40),
                  grid.dimensions == 3 ? between(random, 1, 20) : 1};
    grid.periodic = {trial % 2 == 0, trial % 3 == 0, false};
    const Decomposition decomposition = decompose(grid, 2, between(random, 2, 5));
    const Arena arena(grid, decomposition, 0, 2, {8, false});
    const std::vector<LinkWord> words = random_words(random, arena.cells);
    LinkMap map;
    map.append(words);

    const TileShape shape{16, 4, between(random, 3, 50), between(random, 1, 30)};
    const StoredBlock& block = arena.blocks.front();
    std::vector<Box> sent;
    for (const HaloOverlap& overlap : halo_overlaps(grid, decomposition, 0, 2)) {
      if (overlap.from == block.number) sent.push_back(overlap.cells);
    }
    BlockPart interior{&block, block.owned};
    std::vector<BlockPart> parts = peel(interior, sent, shape, arena.march);
    for (const Box& box : sent) REQUIRE(intersect(box, interior.box).empty());
    parts.push_back(interior);

    std::vector<int> visits(arena.cells);
    for (const Tile& tile : make_tiles(parts, shape, 2, arena.march, map)) {
      for_each_cell({{}, cast<std::int64_t>(tile.size)}, [&](Index at) {
        ++visits.at(tile.first + at.x + at.y * tile.row_stride + at.z * tile.plane_segments * segment_size);
      });
    }
    std::int64_t wrong = 0;
    for_each_cell(block.owned, [&](Index cell) {
      const int count = std::exchange(visits[block.at(cell)], 0);
      wrong += count == 1 || (count == 0 && words[block.at(cell)] == solid_word) ? 0 : 1;
    });
    REQUIRE(wrong == 0);
    REQUIRE(std::ranges::max(visits) == 0);
  }
}
