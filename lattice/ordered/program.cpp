#include "lattice/ordered/program.hpp"

#include <utility>

namespace bora::ordered {
namespace {

class Lowering {
 public:
  Lowering(const Trace& trace, std::span<const Turn> order)
      : trace_(trace), round_(static_cast<int>(order.size())), values_(trace.size()) {
    for_each_turn(order, [&](Turn turn, int time) {
      ++values_[turn.node].turns;
      const Node node = as_chosen(trace[turn.node], turn.choices);
      for (int i = 0; i < node.count(); ++i) {
        if (is_held(node, turn.choices, i)) values_[node.operands[i]].last_use = time;
      }
    });
    for (std::size_t i = 0; i < trace.size(); ++i) {
      const bool is_literal = trace[i].operation == Operation::literal;
      is_valid = is_valid && values_[i].turns == (is_literal ? 0 : 1);
      if (!is_literal || values_[i].last_use == none) continue;
      values_[i] = {.where = new_register(0, round_)};
      program.before.push_back({.to = values_[i].where, .memory = trace[i]});
    }
    program.round = round_;
    std::vector<std::pair<int, int>> turns(round_);
    for_each_turn(order, [&](Turn turn, int time) {
      turns[time % round_].first = static_cast<int>(code_.size());
      lower(turn, time);
      turns[time % round_].second = static_cast<int>(code_.size());
    });
    for (const auto& [begin, end] : turns)
      program.loop.insert(program.loop.end(), code_.begin() + begin, code_.begin() + end);
  }

  Program program;
  bool is_valid = true;

 private:
  struct Value {
    int where = none, last_use = none, turns = 0;
  };

  /// In the order in which one vector meets them.
  void for_each_turn(std::span<const Turn> order, auto body) {
    for (const int late : {0, Turn::late}) {
      for (int i = 0; i < round_; ++i) {
        if (std::cmp_greater_equal(order[i].node, trace_.size())) is_valid = false;
        if (is_valid && (order[i].choices & Turn::late) == late) body(order[i], (1 + late) * round_ + i);
      }
    }
  }

  bool is_held(const Node& node, int choices, int i) const {
    return !trace_[node.operands[i]].is_in_memory() || (choices & Turn::held << i) != 0;
  }

  int new_register(int begin, int end) {
    is_valid = is_valid && end - begin <= round_;
    program.registers.push_back({begin, end});
    return static_cast<int>(program.registers.size()) - 1;
  }

  /// Copies a register, or else `memory`, into a new one that is needed until `end`.
  int move(int from, const Node& memory, int time, int end) {
    const int to = new_register(time - 1, end);
    code_.push_back({.is_late = time >= 2 * round_, .to = to, .third = from, .memory = memory});
    return to;
  }

  void lower(Turn turn, int time) {
    const Node node = as_chosen(trace_[turn.node], turn.choices);
    Value& result = values_[turn.node];
    if (node.operation == Operation::input) {
      if (result.last_use != none) result.where = move(none, node, time, result.last_use);
      return;
    }
    Instruction last{.operation = node.operation, .is_late = time >= 2 * round_, .memory = node};
    const bool commutes = node.operation != Operation::subtract && node.operation != Operation::divide;

    // One operand may stay in memory, and any other is loaded first. A spent one is not needed again.
    std::array in{none, none, none};
    int stays = none, spent = none;
    for (int i = node.count() - 1; i >= 0; --i) {
      const int operand = node.operands[i];
      const bool held = is_held(node, turn.choices, i);
      if (!held && stays == none && (commutes || i == 1)) {
        stays = i;
        last.memory = trace_[operand];
        continue;
      }
      in[i] = held ? values_[operand].where : move(none, trace_[operand], time, time);
      is_valid = is_valid && in[i] != none;
      if (!is_valid) return;
      if ((!held || values_[operand].last_use == time) &&
          result.last_use - program.registers[in[i]].begin <= round_)
        spent = i;
    }

    if (node.count() < 3) {
      if (node.operation != Operation::output) last.to = new_register(time, result.last_use);
      last.second = in[stays == 0 ? 1 : 0];
      last.third = in[stays == 0 ? 0 : 1];
    } else {
      // A fused operation overwrites an operand: one that is spent, or else a copy.
      if (spent == none) {
        spent = stays == none ? 2 : std::exchange(stays, none);
        in[spent] = move(in[spent], last.memory, time, result.last_use);
      }
      const int third = stays != none ? stays : spent == 2 ? 1 : 2;
      last.form = spent == 2 ? 231 : third == 2 ? 213 : 132;
      last.to = in[spent];
      last.second = in[3 - spent - third];
      last.third = in[third];
      program.registers[last.to].end = result.last_use;
    }
    result.where = last.to;
    code_.push_back(last);
  }

  const Trace& trace_;
  int round_;
  std::vector<Value> values_;
  std::vector<Instruction> code_;  ///< in the order in which one vector meets it
};

}  // namespace

std::optional<Program> make_program(const Trace& trace, std::span<const Turn> order) {
  Lowering lowering(trace, order);
  return lowering.is_valid ? std::optional(std::move(lowering.program)) : std::nullopt;
}

}  // namespace bora::ordered
