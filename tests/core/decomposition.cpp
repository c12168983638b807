#include "tests/catch.hpp"

#include <set>
#include <tuple>

#include "core/decomposition.hpp"
#include "core/error.hpp"

using namespace bora;

namespace {

Grid grid_of(Index cells, std::array<bool, 3> periodic = {}) {
  return {.dimensions = cells.z == 1 ? 2 : 3, .cells = cells, .origin = {}, .periodic = periodic};
}

template <class IsFluid>
FluidCounter counter_of(IsFluid is_fluid) {
  return [=](std::span<const Box> boxes) {
    std::vector<std::int64_t> counts(boxes.size());
    for (std::size_t n = 0; n < boxes.size(); ++n)
      for_each_cell(boxes[n], [&](Index cell) { counts[n] += is_fluid(cell); });
    return counts;
  };
}

/// Each cell's block, or -1. Fails if blocks overlap, leave the grid or are out of order.
std::vector<int> owners(const Grid& grid, const Decomposition& decomposition) {
  std::vector<int> owner(grid.box().count(), -1);
  bool is_sound = std::ranges::is_sorted(decomposition.blocks, {}, &Block::rank);
  for (int place = 0; place < std::ssize(decomposition.blocks); ++place) {
    const Block& block = decomposition.blocks[place];
    is_sound &= block.fluid_cells > 0 && block.rank >= 0 && block.rank < decomposition.ranks &&
                intersect(block.box, grid.box()) == block.box;
    if (is_sound)
      for_each_cell(block.box, [&](Index cell) {
        is_sound &= std::exchange(owner[grid.box().offset(cell)], place) < 0;
      });
  }
  REQUIRE(is_sound);
  return owner;
}

std::int64_t sum_of(const Decomposition& decomposition, std::int64_t (*measure)(const Block&)) {
  std::int64_t sum = 0;
  for (const Block& block : decomposition.blocks) sum += measure(block);
  return sum;
}

std::int64_t cells_in(const Block& block) { return block.box.count(); }
std::int64_t fluid_in(const Block& block) { return block.fluid_cells; }

struct RandomCase {
  Grid grid;
  int ranks = 1;
  std::int64_t blocks = 1;

  explicit RandomCase(int seed) {
    std::mt19937 random(seed);
    const auto up_to = [&](std::int64_t most) {
      return std::uniform_int_distribution<std::int64_t>(1, most)(random);
    };
    grid = grid_of({up_to(seed % 3 ? 7 : 70), up_to(9), up_to(5)},
                   {up_to(2) == 1, up_to(2) == 1, up_to(2) == 1});
    blocks = up_to(std::min<std::int64_t>(grid.box().count(), 60));
    ranks = static_cast<int>(up_to(blocks));
  }
};

}  // namespace

TEST_CASE("any count of blocks and ranks tiles the grid, and feeds every rank") {
  const RandomCase problem(GENERATE(range(0, 400)));
  const auto decomposition = decompose(problem.grid, problem.ranks, problem.blocks);
  CHECK(std::ssize(decomposition.blocks) == problem.blocks);
  CHECK(std::ranges::count(owners(problem.grid, decomposition), -1) == 0);
  std::set<int> fed;
  for (const Block& block : decomposition.blocks) fed.insert(block.rank);
  CHECK(std::ssize(fed) == problem.ranks);
}

TEST_CASE("every halo cell comes once from its owner, and both ranks list it in the same order") {
  const int seed = GENERATE(range(0, 80)), width = 1 + seed % 4;
  const RandomCase problem(seed);
  const Grid& grid = problem.grid;
  const auto decomposition = decompose(grid, problem.ranks, problem.blocks);
  const std::vector<Block>& blocks = decomposition.blocks;
  const std::vector<int> owner = owners(grid, decomposition);

  using Delivery = std::array<std::int64_t, 5>;  // from, to, and the cell as `to` numbers it
  std::vector<Delivery> expected;
  for (int to = 0; to < std::ssize(blocks); ++to) {
    for_each_cell(blocks[to].box.grown(grid.margin(width)), [&](Index cell) {
      if (blocks[to].box.contains(cell) || !grid.box().contains(grid.wrap(cell))) return;
      expected.push_back({owner[grid.box().offset(grid.wrap(cell))], to, cell.x, cell.y, cell.z});
    });
  }

  std::map<std::pair<int, int>, std::vector<Delivery>> sent, received;
  for (int rank = 0; rank < problem.ranks; ++rank) {
    for (const HaloOverlap& overlap : halo_overlaps(grid, decomposition, rank, width)) {
      const std::pair route{blocks[overlap.from].rank, blocks[overlap.to].rank};
      for_each_cell(overlap.cells.shifted(overlap.shift), [&](Index cell) {
        const int from = grid.wrap(cell) == cell - overlap.shift ? overlap.from : -1;
        if (route.first == rank) sent[route].push_back({from, overlap.to, cell.x, cell.y, cell.z});
        if (route.second == rank) received[route].push_back({from, overlap.to, cell.x, cell.y, cell.z});
      });
    }
  }
  CHECK((sent == received));
  std::vector<Delivery> all;
  for (const auto& [route, deliveries] : received)
    all.insert(all.end(), deliveries.begin(), deliveries.end());
  std::ranges::sort(all);
  std::ranges::sort(expected);
  CHECK((all == expected));
}

TEST_CASE("a cube is cut across z and y, on the edges of tiles") {
  for (const Block& block : decompose(grid_of({512, 512, 512}), 1, 8).blocks)
    CHECK(block.box.size() == Index{512, 256, 128});
  for (const Block& block : decompose(grid_of({300, 1010, 50}), 2).blocks) CHECK(block.box.min.y % 16 == 0);
  for (const Block& block : decompose(grid_of({127, 127, 1}), 8).blocks) CHECK(block.box.size().x == 127);
}

TEST_CASE("a long channel is cut across its length, into whole tiles") {
  const auto decomposition = decompose(grid_of({9000, 40, 40}), 3);
  for (const Block& block : decomposition.blocks) {
    CHECK(block.box.count() == block.box.size().x * 40 * 40);
    CHECK(block.box.min.x % 32 == 0);
  }
}

TEST_CASE("ranks get equal loads, however many blocks there are") {
  const int ranks = GENERATE(2, 3, 5, 7, 8, 13, 64);
  CHECK(decompose(grid_of({301, 173, 419}), ranks, GENERATE(0, 67)).imbalance() < 0.05);
}

TEST_CASE("4,096 ranks share 16,384 cubed cells evenly") {
  const Grid grid = grid_of({16'384, 16'384, 16'384});
  const auto decomposition = decompose(grid, 4096);
  CHECK(decomposition.imbalance() == 0);
  CHECK(sum_of(decomposition, fluid_in) == std::int64_t{1} << 42);
  CHECK(halo_overlaps(grid, decomposition, 2048, 2).size() <= 2 * 26);
}

TEST_CASE("ranks that a grid cannot feed are left idle") {
  CHECK(decompose(grid_of({2, 2, 1}), 7).blocks.size() == 4);
}

TEST_CASE("fewer blocks than ranks, or more than cells, is bad input") {
  CHECK_THROWS_AS(decompose(grid_of({4, 4, 1}), 3, GENERATE(-1, 2, 17)), InputError);
}

TEST_CASE("blocks follow a vessel that fills little of its box") {
  const Grid grid = grid_of({256, 200, 256});
  const auto in_vessel = [](Index cell) {
    const Vec arm = cast<double>(cell), axis = Vec{256, 200, 256} / norm({256, 200, 256});
    return norm(cross(arm, axis)) < 30;
  };
  const auto decomposition = decompose(grid, GENERATE(1, 3, 8), 0, counter_of(in_vessel));
  owners(grid, decomposition);
  const std::int64_t fluid = counter_of(in_vessel)(std::array{grid.box()})[0];
  CHECK(sum_of(decomposition, fluid_in) == fluid);
  CHECK(sum_of(decomposition, cells_in) < 5 * fluid / 2);  // the whole box holds 13 times the fluid
  CHECK(decomposition.imbalance() < 0.05);
}

TEST_CASE("a tunnel or a porous sample gets one block a rank, balanced by fluid") {
  const Grid grid = grid_of({128, 96, 160});
  const auto tunnel = counter_of([](Index cell) { return norm(cast<double>(cell) - Vec{60, 40, 40}) > 35; });
  const auto porous =
      counter_of([](Index cell) { return (cell.x * 7 + cell.y * 3 + cell.z) % (cell.z < 50 ? 3 : 9) == 0; });
  for (const FluidCounter& counter : {tunnel, porous}) {
    const auto decomposition = decompose(grid, 4, 0, counter);
    CHECK(decomposition.blocks.size() == 4);
    CHECK(decomposition.imbalance() < 0.04);
  }
}

TEST_CASE("blocks without fluid are dropped, and no fluid is") {
  const Grid grid = grid_of({64, 64, 1});
  const auto decomposition =
      decompose(grid, 2, 16, counter_of([](Index cell) { return cell == Index{37, 5, 0}; }));
  REQUIRE(decomposition.blocks.size() == 1);
  CHECK(decomposition.blocks[0].box.contains({37, 5, 0}));
  CHECK(decomposition.dropped == 15);
  CHECK(decompose(grid, 2, 0, counter_of([](Index) { return false; })).blocks.empty());
}
