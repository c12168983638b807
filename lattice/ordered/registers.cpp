#include "lattice/ordered/registers.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <numeric>
#include <utility>

namespace bora::ordered {

Assignment assign_registers(const Program& program) {
  constexpr int available = 16, most_turns = 384;  // in two rounds
  using Turns = std::bitset<most_turns>;
  const int round = program.round;

  // Those that live across the loop's end choose first, and then the others as they begin.
  std::vector<std::pair<int, int>> queue;
  for (const auto [begin, end] : program.registers)
    queue.emplace_back(begin % round + end - begin >= round ? -1 : begin % round, queue.size());
  std::ranges::sort(queue);

  Assignment assignment{std::vector<int>(queue.size())};
  std::array<Turns, available> busy;
  std::array<int, most_turns> needed{};
  for (const auto& [rank, i] : queue) {
    const int begin = program.registers[i].begin % round,
              length = program.registers[i].end - program.registers[i].begin;
    const Turns line = ~Turns() >> (most_turns - length) << begin, turns = line | line >> round;
    const auto number =
        std::ranges::find_if(busy, [&](const Turns& other) { return (other & turns).none(); }) - busy.begin();
    assignment.shortage += number == available ? 1 : 0;
    assignment.numbers[i] = static_cast<int>(number % available);
    busy[number % available] |= turns;
    ++needed.at(begin);
    --needed.at(begin + length);
  }
  std::partial_sum(needed.begin(), needed.end(), needed.begin());
  for (int turn = 0; turn < round; ++turn)
    assignment.shortage += std::max(needed[turn] + needed[turn + round] - available, 0);
  return assignment;
}

}  // namespace bora::ordered
