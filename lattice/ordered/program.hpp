// Turns a trace and an order into the instructions of a loop, in which two vectors of cells overlap.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "lattice/ordered/trace.hpp"

namespace bora::ordered {

/// A node's turn in the loop. No choice changes a bit of the result.
struct Turn {
  /// `late` works on the vector of the round before. `by_mad` adds by multiplying with 1, which takes another
  /// of the processor's pipes. `held` << i takes operand i from a register, though it is in memory too.
  static constexpr int late = 1, by_mad = 2, held = 4;

  int node = 0, choices = 0;
};

/// The node as it is carried out.
inline Node as_chosen(Node node, int choices) {
  const bool adds = node.operation == Operation::add;
  if ((choices & Turn::by_mad) == 0 || (!adds && node.operation != Operation::subtract)) return node;
  return {adds ? Operation::mad : Operation::product_less, {node.operands[0], one, node.operands[1]}};
}

/// Sets the register `to` from the register `second` and from `third`, or stores `second`.
struct Instruction {
  Operation operation = Operation::input;  ///< which is a plain move
  bool is_late = false;
  int to = none, second = none, third = none;
  Node memory{};  ///< what `third` is if it names no register, or where an output goes
  int form = 0;   ///< of a fused operation, which also reads `to`: 132, 213 or 231, as x86 has them
};

/// When a register holds something, in turns. A vector's first round is the second that these count.
struct Life {
  int begin = 0, end = 0;
};

struct Program {
  std::vector<Instruction> before, loop;
  int round = 0;  ///< in turns
  /// As many as the instructions would like. `assign_registers` makes do with the processor's.
  std::vector<Life> registers;
};

/// Empty unless each node has one turn, after those of its operands and at most a round after.
std::optional<Program> make_program(const Trace& trace, std::span<const Turn> order);

}  // namespace bora::ordered
