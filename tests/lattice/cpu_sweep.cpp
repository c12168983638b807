#include "tests/catch.hpp"

#include <algorithm>
#include <random>

#include "lattice/cpu/sweep.hpp"
#include "lattice/tiling.hpp"

using namespace bora;

namespace {

/// A closed box with random solid cells, thin walls between fluid cells, corrections and states.
template <class S>
class RandomBox {
  using Sc = CpuScheme<S, Fp32>;
  using CellState = typename Sc::CellState;

 public:
  RandomBox(Index size, double clutter, unsigned seed) : box_{{}, size}, random_(seed) {
    const auto round_up = [](std::int64_t value, std::int64_t unit) {
      return (value + unit - 1) / unit * unit;
    };
    const std::int64_t pitch = round_up(size.x, Simd<float>::size),
                       plane = round_up(pitch * (flat ? 1 : size.y), segment_size);
    at_ = flat ? Addressing{0, plane, 0} : Addressing{0, pitch, plane};
    words_.assign(plane * size[S::march], solid_word);
    for_each_cell(box_, [&](Index cell) { words_[at_(cell)] = happens(clutter) ? solid_word : 0; });
    for_each_fluid([&](Index cell) { cut_links(cell, clutter); });
    for_each_fluid([&](Index cell) {
      if (words_[at_(cell)] == 0 || happens(4 * clutter * (1 - clutter))) return;
      words_[at_(cell)] |= corrected_bit;
      for (float& value : corrections_.emplace_back().sums.values) value = small();
    });
    map_.append(words_);
    states_.resize(words_.size());
    for (CellState& state : states_) std::ranges::generate(state.values, [&] { return small(); });
  }

  /// Sweeps it in tiles of so many rows and planes, and compares that with a step of each cell by itself.
  void check(int steps, std::int64_t rows, std::int64_t planes) {
    const Buffer<float> source(Memory::host, words_.size() * Sc::stored_size),
        destination(Memory::host, source.size());
    for_each_fluid([&](Index cell) { Sc::store(source.data(), Slot::of(at_(cell)), states_[at_(cell)], 0); });
    const StoredBlock block{0, box_, box_, box_, at_, 0, flat ? at_.stride_y : at_.stride_z};
    const auto tiles =
        make_tiles(std::array{BlockPart{&block, box_}}, {0, rows, planes, 1}, steps, S::march, map_);
    const Pass pass{
        source.data(), destination.data(), map_.view(), {corrections_.data(), corrections_.data()}};
    CpuSweep<Sc>(coefficients_, 0).run(*Queue::create(Device::cpu), pass, coefficients_, steps, tiles);

    for (int step = 0; step < steps; ++step) step_cells();
    int wrong = 0;
    for_each_fluid([&](Index cell) {
      wrong += Sc::load(destination.data(), at_(cell)).values != states_[at_(cell)].values;
    });
    REQUIRE(wrong == 0);
  }

 private:
  static constexpr bool flat = S::dimensions == 2;

  bool happens(double chance) { return std::bernoulli_distribution(chance)(random_); }
  float small() { return std::uniform_real_distribution(-0.01F, 0.01F)(random_); }
  bool is_fluid(Index cell) const { return box_.contains(cell) && words_[at_(cell)] != solid_word; }

  void for_each_fluid(auto body) const {
    for_each_cell(box_, [&](Index cell) {
      if (is_fluid(cell)) body(cell);
    });
  }

  void cut_links(Index cell, double clutter) {
    for (int i = 0; i < direction_count; ++i) {
      const Index other = cell + step_of(i);
      if (!S::has(i) || i == rest_direction || (is_fluid(other) && !happens(clutter / 20))) continue;
      words_[at_(cell)] |= 1U << i;
      if (is_fluid(other)) words_[at_(other)] |= 1U << opposite(i);
    }
  }

  void step_cells() {
    std::vector<Populations<float>> sent(states_.size());
    for_each_fluid([&](Index cell) { collide<S>(states_[at_(cell)], coefficients_.keep, sent[at_(cell)]); });
    auto correction = corrections_.begin();
    for_each_fluid([&](Index cell) {
      const LinkWord word = words_[at_(cell)];
      Populations<float> f{};
      for_each_direction<S>([&]<int I>() {
        const bool returns = I != rest_direction && (word >> opposite(I) & 1) != 0;
        f[I] = returns ? sent[at_(cell)][opposite(I)] : sent[at_(cell - step_of(I))][I];
      });
      SumsOf<Sc, float> sums;
      Sc::begin_sums(f, sums);
      if ((word & corrected_bit) != 0) (correction++)->add_to(sums);
      Sc::end_sums(f, sums);
      Sc::finish(sums, coefficients_, states_[at_(cell)]);
    });
  }

  Box box_;
  std::mt19937 random_;
  Coefficients<float> coefficients_{Physics{.relaxation_rate = 1.7, .acceleration = {}}};
  Addressing at_;
  std::vector<LinkWord> words_;
  LinkMap map_;
  std::vector<typename Sc::CellCorrection> corrections_;
  std::vector<CellState> states_;
};

template <class S>
void check_sweeps(std::initializer_list<Index> sizes) {
  std::mt19937 random(1);
  for (const Index size : sizes) {
    for (const double clutter : {0.0, 0.01, 0.3, 0.95}) {
      for (const int steps : {1, 2}) {
        const int most = cpu::Rings<S, float>::most_rows(steps, size.x);
        const int rows = clutter == 0 ? most : std::uniform_int_distribution(1, most)(random),
                  planes = std::uniform_int_distribution(1, 60)(random);
        CAPTURE(size.x, size.y, size.z, clutter, steps, rows, planes);
        RandomBox<S>(size, clutter, random()).check(steps, rows, planes);
      }
    }
  }
}

}  // namespace

// The longest rows are cut into strips, and the others are taken several at a time.
TEST_CASE("the CPU's sweep gives the same numbers as a step of each cell by itself") {
  check_sweeps<D2Q9>(
      {{1, 1, 1}, {3, 90, 1}, {32, 300, 1}, {129, 70, 1}, {1056, 9, 1}, {1057, 7, 1}, {2200, 8, 1}});
  check_sweeps<D3Q19>({{1, 1, 1},
                       {5, 3, 2},
                       {16, 60, 7},
                       {100, 30, 5},
                       {256, 67, 4},
                       {272, 9, 4},
                       {273, 58, 3},
                       {600, 6, 5}});
}
