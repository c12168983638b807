#include "tests/catch.hpp"

#include <algorithm>
#include <cstring>
#include <random>

#include "lattice/cpu/loops.hpp"
#include "lattice/cpu/sweep.hpp"
#include "lattice/ordered/orders.hpp"
#include "lattice/ordered/traced_loops.hpp"
#include "tools/tune_order/plan.hpp"

using namespace bora;
using namespace bora::ordered;

namespace {

/// Random states and populations, on which a loop that was assembled can be set against the compiler's.
template <class S>
class Bench {
  using Sc = CpuScheme<S, Fp32>;
  using Compiled = cpu::Loops<Sc>;
  static constexpr int lanes = Simd<float>::size, pitch = 8 * lanes, numbers = pitch * Sc::stored_size;

 public:
  explicit Bench(Vec3<float> acceleration)
      : coefficients_(Physics{.acceleration = cast<double>(acceleration)}) {
    rings_.prepare(pitch, 3, 1);
    for (int row = 0; row < 12; ++row, rings_.advance(1)) {
      randomise(state_);
      randomise(keeps_);
      Compiled::emit(coefficients_, leaving(), 0, pitch, state_.data(), keeps_.data(), state_.data(), false);
    }
  }

  void check_emit(MachineCode::Function function) {
    const auto rows = leaving();
    std::array<float*, 4> all{keeps_.data()};
    std::ranges::copy(rows, all.begin() + 1);
    const auto populations_after = [&](auto loop) {
      std::vector<float> populations;
      for_each_direction<S>([&]<int I>() { std::fill_n(start_of(rows, I), pitch, 7); });
      loop();
      for_each_direction<S>(
          [&]<int I>() { std::copy_n(start_of(rows, I), pitch, std::back_inserter(populations)); });
      return populations;
    };
    for (const int end : {2 * lanes, 3 * lanes, 7 * lanes}) {
      const float* const from = state_.data();
      REQUIRE(populations_after([&] { function(all.data(), lanes, end, from, from); }) ==
              populations_after([&] {
                Compiled::emit(coefficients_, rows, lanes, end, from, keeps_.data(), from, false);
              }));
    }
  }

  void check_gather(MachineCode::Function function) {
    int count = 1;
    const auto rows = rings_.arriving(0, 0, count);
    const auto state_after = [&](auto loop) {
      std::fill_n(state_.data(), numbers, 7);
      loop(state_.data() + lanes * Sc::stored_size);
      return std::vector(state_.data(), state_.data() + numbers);
    };
    for (const int end : {2 * lanes, 3 * lanes, 7 * lanes}) {
      REQUIRE(state_after([&](float* to) { function(rows.data(), lanes, end, to, nullptr); }) ==
              state_after([&](float* to) {
                Compiled::template gather<false>({{}, coefficients_, {}}, {}, rows, lanes, end, to, nullptr,
                                                 false);
              }));
    }
  }

 private:
  auto leaving() const {
    int count = 1;
    return rings_.leaving(0, count);
  }

  static float* start_of(const auto& rows, int direction) {
    const auto [row, offset] = cpu::Rings<S, float>::leaving_place(direction);
    return rows[row] + offset;
  }

  void randomise(const Buffer<float>& values) {
    std::generate_n(values.data(), values.size(),
                    [&] { return std::uniform_real_distribution(-0.1F, 0.1F)(random_); });
  }

  std::mt19937 random_{1};
  Coefficients<float> coefficients_;
  cpu::Rings<S, float> rings_;
  Buffer<float> state_{Memory::host, numbers}, keeps_{Memory::host, pitch};
};

template <class S>
void check_tuned_loops() {
  for (const Vec3<float> acceleration : {Vec3<float>{}, {1e-3F, 0, 0}, {1e-3F, -2e-3F, 3e-3F}}) {
    const auto loops = TunedLoops::create(S::dimensions, acceleration);
    Bench<S> bench(acceleration);
    for (const auto function : loops->gather) bench.check_gather(function);
    for (const auto function : loops->emit) bench.check_emit(function);
  }
}

/// Walks at random through the orders that fit the registers, and checks each.
void for_random_orders(const Loop& loop, std::span<const Turn> start, auto check) {
  Planner planner(loop.trace, 1);
  MachineCode code;
  Plan plan = planner.plan_of({start.begin(), start.end()});
  for (int found = 0; found < 300;) {
    const Plan next = planner.changed(plan);
    const auto program = make_program(loop.trace, planner.order_of(next));
    if (!program || assign_registers(*program).shortage > 0) continue;
    check(code.assemble(loop, *program, assign_registers(*program)));
    plan = next;
    ++found;
  }
}

}  // namespace

TEST_CASE("the tuned loops give the same numbers as the compiler's, and write no others") {
  if (!MachineCode::is_available()) BORA_SKIP("this build has no tuned loops");
  check_tuned_loops<D2Q9>();
  check_tuned_loops<D3Q19>();
}

TEST_CASE("any order of a loop gives the same numbers") {
  if (!MachineCode::is_available()) BORA_SKIP("this build has no tuned loops");
  Bench<D3Q19> bench({});
  for_random_orders(gather_loop<D3Q19>({}, false), gather_d3q19,
                    [&](auto function) { bench.check_gather(function); });
  for_random_orders(emit_loop<D3Q19>(false), emit_d3q19, [&](auto function) { bench.check_emit(function); });
}

TEST_CASE("an order is refused unless it has each node once, after its operands") {
  Trace trace = new_trace();
  const Symbol input(trace, 0);
  (input * input + Symbol(1)).write_to(0);
  constexpr int load = 1, square = 2, sum = 3, store = 4;
  const auto fits = [&](std::vector<Turn> order) { return make_program(trace, order).has_value(); };
  CHECK(fits({{load}, {square}, {sum}, {store}}));
  CHECK(fits({{sum, Turn::late}, {store, Turn::late}, {load}, {square}}));
  CHECK_FALSE(fits({{load}, {sum}, {square}, {store}}));
  CHECK_FALSE(fits({{square, Turn::held}, {load}, {sum}, {store}}));
  // The next vector's square would come before this one's has been used.
  CHECK_FALSE(fits({{load}, {square}, {sum, Turn::late}, {store, Turn::late}}));
  CHECK_FALSE(fits({{load}, {square}, {sum}}));
  CHECK_FALSE(fits({{load}, {square}, {sum}, {store}, {store}}));
  CHECK_FALSE(fits({{load}, {square}, {sum}, {store}, {5}}));
}
