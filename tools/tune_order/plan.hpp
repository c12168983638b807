// An order in a form that is easy to change at random.
#pragma once

#include <algorithm>
#include <random>
#include <vector>

#include "lattice/ordered/program.hpp"

namespace bora::ordered {

/// When each node has its turn, and with which choices.
struct Plan {
  static constexpr int period = 4096;  ///< of a round
  std::vector<int> times, choices;
};

class Planner {
 public:
  Planner(const Trace& trace, unsigned seed)
      : trace_(trace), operands_(trace.size()), users_(trace.size()), random_(seed) {
    for (int node = 0; node < std::ssize(trace); ++node) {
      if (trace[node].operation != Operation::literal) nodes_.push_back(node);
      for (int i = 0; i < trace[node].count(); ++i) {
        const int operand = trace[node].operands[i];
        if (trace[operand].operation == Operation::literal) continue;
        operands_[node].push_back(operand);
        users_[operand].push_back(node);
      }
    }
  }

  /// The trace's own order, across the loop's end.
  Plan first_plan() const {
    Plan plan{std::vector<int>(trace_.size()), std::vector<int>(trace_.size())};
    for (const int node : nodes_)
      plan.times[node] = Plan::period / 2 + node * Plan::period / static_cast<int>(trace_.size());
    return plan;
  }

  Plan plan_of(const std::vector<Turn>& order) const {
    Plan plan = first_plan();
    for (int i = 0; i < std::ssize(order); ++i) {
      const auto [node, choices] = order[i];
      plan.times.at(node) =
          (choices & Turn::late) * Plan::period + i * Plan::period / static_cast<int>(order.size());
      plan.choices.at(node) = choices & ~Turn::late;
    }
    return plan;
  }

  /// Empty if the plan takes more than two rounds.
  std::vector<Turn> order_of(const Plan& plan) const {
    if (std::ranges::any_of(plan.times, [](int time) { return time < 0 || time >= 2 * Plan::period; }))
      return {};
    std::vector<Turn> order;
    for (const int node : nodes_)
      order.push_back({node, plan.choices[node] | plan.times[node] / Plan::period});
    std::ranges::stable_sort(order, {}, [&](Turn turn) { return plan.times[turn.node] % Plan::period; });
    return order;
  }

  Plan changed(Plan plan) {
    for (int changes = 1 + pick(2); changes > 0; --changes) {
      const int node = any_of(nodes_), kind = pick(20);
      if (kind < 2) plan.choices[node] ^= Turn::by_mad;
      if (kind == 2 || kind == 3) plan.choices[node] ^= Turn::held << pick(3);
      if (kind == 4) hold_everywhere(plan, pick(trace_.size()), pick(2) == 0);
      if (kind > 4) shift(plan, node, kind < 10 ? 900 : 200);
    }
    for (const int node : nodes_) {
      if (trace_[node].operation == Operation::input) load_in_time(plan, node);
    }
    return plan;
  }

 private:
  int pick(std::size_t count) {
    return std::uniform_int_distribution<>(0, static_cast<int>(count) - 1)(random_);
  }
  int any_of(const std::vector<int>& nodes) { return nodes[pick(nodes.size())]; }

  /// The `held` choices of a node that concern one operand.
  int held_bits(const Plan& plan, int node, int operand) const {
    const auto operands = as_chosen(trace_[node], plan.choices[node]).operands;
    int bits = 0;
    for (int i = 0; i < 3; ++i) bits |= operands[i] == operand ? Turn::held << i : 0;
    return bits;
  }

  void hold_everywhere(Plan& plan, int operand, bool is_held) const {
    for (const int node : nodes_) {
      const int bits = held_bits(plan, node, operand);
      plan.choices[node] = is_held ? plan.choices[node] | bits : plan.choices[node] & ~bits;
    }
  }

  /// A load that nothing needs waits at the end, so that it comes no sooner than it must once something does.
  void load_in_time(Plan& plan, int input) {
    int first = 2 * Plan::period;
    for (const int user : users_[input]) {
      if ((plan.choices[user] & held_bits(plan, user, input)) != 0) first = std::min(first, plan.times[user]);
    }
    if (first == 2 * Plan::period) plan.times[input] = first - 1;
    if (plan.times[input] >= first) plan.times[input] = first - 1 - pick(100);
  }

  /// Alone, or with some of its operands and users.
  void shift(Plan& plan, int node, int reach) {
    std::vector<int> group{node};
    for (int more = pick(2) * pick(6); more > 0; --more) {
      const std::vector<int>& near = (pick(2) == 0 ? users_ : operands_)[any_of(group)];
      if (!near.empty()) group.push_back(any_of(near));
    }
    const int by = pick(2 * reach) - reach;
    const std::vector<int> before = plan.times;
    for (const int member : group) plan.times[member] = before[member] + by;
    for (const int member : group) move(plan, member, plan.times[member]);
  }

  /// Pushes along whatever must come before or after it.
  void move(Plan& plan, int node, int time) {
    plan.times[node] = time;
    if (trace_[node].is_in_memory()) return;
    for (const int operand : operands_[node]) {
      if (plan.times[operand] >= time && !trace_[operand].is_in_memory())
        move(plan, operand, time - 1 - pick(100));
    }
    for (const int user : users_[node]) {
      if (plan.times[user] <= time) move(plan, user, time + 1 + pick(100));
    }
  }

  const Trace& trace_;
  std::vector<int> nodes_;  ///< those that have a turn
  std::vector<std::vector<int>> operands_, users_;
  std::mt19937 random_;
};

}  // namespace bora::ordered
