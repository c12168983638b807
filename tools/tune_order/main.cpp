// Searches for a loop's fastest order on this processor, by simulated annealing, and prints it.
#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <cstdlib>
#include <random>
#include <string_view>
#include <tuple>

#include "lattice/ordered/traced_loops.hpp"
#include "tools/tune_order/plan.hpp"
#include "tools/tune_order/stopwatch.hpp"

namespace bora::ordered {
namespace {

template <class S>
class Search {
 public:
  Search(Loop loop, bool emits) : loop_(std::move(loop)), stopwatch_(emits) {}

  void run(double seconds) {
    Plan current = planner_.first_plan(), best = current;
    Score score;
    const auto start = std::chrono::steady_clock::now();
    for (int tries = 0;; ++tries) {
      const double done =
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / seconds;
      if (!(done < 1)) break;
      // At first, a way to a better order may lead through some that lack registers.
      const double temperature = 0.02 + 0.5 * (1 - done), fine = 0.2 * (1 + 30 * done * done * done);
      // A lucky timing must not stand for long.
      if (tries % 32 == 0) score = score_of(current, 8);
      if (tries % 4096 == 0 && score_of(current, 64).cost(1e3) < score_of(best, 64).cost(1e3)) best = current;

      const Plan next = planner_.changed(current);
      const double limit = score.cost(fine) + temperature * std::exponential_distribution<>()(random_);
      Score tried = score_of(next, 2, score.shortage + 6 * temperature / fine);
      if (tried.cost(fine) < limit) tried.cycles = std::max(tried.cycles, score_of(next, 2).cycles);
      if (tried.cost(fine) < limit) std::tie(current, score) = std::tie(next, tried);
    }
    score = score_of(best, 256);
    if (score.shortage > 0)
      return fmt::print("No order that was found fits the registers. Search for longer.\n");
    fmt::print("// {:.1f} cycles for each vector\n", score.cycles);
    for (const auto [node, choices] : planner_.order_of(best)) fmt::print("{{{}, {}}}, ", node, choices);
    fmt::print("\n");
  }

 private:
  struct Score {
    double cycles = INFINITY;
    int shortage = 0;

    double cost(double fine) const { return cycles + fine * shortage; }
  };

  Score score_of(const Plan& plan, int repeats, double most_shortage = INFINITY) {
    const auto program = make_program(loop_.trace, planner_.order_of(plan));
    if (!program) return {};
    const Assignment assignment = assign_registers(*program);
    if (assignment.shortage > most_shortage) return {};
    return {stopwatch_.cycles(code_.assemble(loop_, *program, assignment), repeats), assignment.shortage};
  }

  Loop loop_;
  std::mt19937 random_{std::random_device()()};
  Planner planner_{loop_.trace, static_cast<unsigned>(random_())};
  MachineCode code_;
  Stopwatch<S> stopwatch_;
};

template <class S>
bool tune(std::string_view name, std::string_view lattice, double seconds) {
  const Vec3<float> push{1e-9F, 2e-9F, 3e-9F};
  for (const auto& [kind, loop] : {std::pair{"emit", emit_loop<S>(false)},
                                   {"gather", gather_loop<S>({}, false)},
                                   {"forced", gather_loop<S>(push, false)}}) {
    if (name != fmt::format("{}_{}", kind, lattice)) continue;
    Search<S>(loop, name.starts_with("emit")).run(seconds);
    return true;
  }
  return false;
}

}  // namespace
}  // namespace bora::ordered

int main(int count, char** arguments) {
  using namespace bora;
  const double seconds = count == 3 ? std::strtod(arguments[2], nullptr) : 0;
  if (seconds > 0 && ordered::MachineCode::is_available() &&
      (ordered::tune<D2Q9>(arguments[1], "d2q9", seconds) ||
       ordered::tune<D3Q19>(arguments[1], "d3q19", seconds)))
    return 0;
  fmt::print(stderr,
             "Usage, in a build with tuned loops: tune_order NAME SECONDS. The names are in "
             "lattice/ordered/orders.hpp.\n");
  return 2;
}
