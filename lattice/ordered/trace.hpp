// Runs cell code on symbols, which leaves a list of its operations.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "lattice/number.hpp"

namespace bora::ordered {

enum class Operation {
  input,
  literal,
  output,
  add,
  subtract,
  multiply,
  divide,
  mad,
  product_less,  ///< a b - c
  less_product   ///< c - a b
};

inline constexpr int none = -1;

struct Node {
  Operation operation = Operation::literal;
  std::array<int, 3> operands{none, none, none};
  int place = 0;    ///< of an input or output
  float value = 0;  ///< of a literal

  int count() const {
    return operands[2] != none ? 3 : operands[1] != none ? 2 : operands[0] != none ? 1 : 0;
  }
  bool is_in_memory() const { return operation <= Operation::literal; }
  friend bool operator==(const Node&, const Node&) = default;
};

/// Each node comes after its operands.
using Trace = std::vector<Node>;

/// Every trace starts with the literal 1.
inline constexpr int one = 0;
inline Trace new_trace() { return {Node{.value = 1}}; }

/// A number that records what is done with it.
class Symbol {
 public:
  Symbol() = default;
  explicit Symbol(float value) : node_{.value = value} {}
  Symbol(Trace& trace, int place) : trace_(&trace), node_{.operation = Operation::input, .place = place} {}

  void write_to(int place) const {
    trace_->push_back({Operation::output, {number_in(*trace_), none, none}, place});
  }

  /// Some operand must be more than a literal.
  static Symbol apply(Operation operation, std::initializer_list<Symbol> operands) {
    Symbol result;
    result.node_.operation = operation;
    for (const Symbol& operand : operands)
      result.trace_ = operand.trace_ != nullptr ? operand.trace_ : result.trace_;
    std::ranges::transform(operands, result.node_.operands.begin(),
                           [&](const Symbol& operand) { return operand.number_in(*result.trace_); });
    return result;
  }

  /// Adding the literal 0 leaves no trace.
  friend Symbol operator+(Symbol a, Symbol b) {
    return b.node_ == Node{} ? a : apply(Operation::add, {a, b});
  }
  friend Symbol operator-(Symbol a, Symbol b) { return apply(Operation::subtract, {a, b}); }
  friend Symbol operator*(Symbol a, Symbol b) { return apply(Operation::multiply, {a, b}); }
  friend Symbol operator-(Symbol a) { return a * Symbol(-1); }
  Symbol& operator+=(Symbol b) { return *this = *this + b; }
  Symbol& operator-=(Symbol b) { return *this = *this - b; }

 private:
  /// A node enters the trace when it is first used, and only once.
  int number_in(Trace& trace) const {
    const auto number = std::ranges::find(trace, node_) - trace.begin();
    if (number == std::ssize(trace)) trace.push_back(node_);
    return static_cast<int>(number);
  }

  Trace* trace_ = nullptr;
  Node node_;
};

}  // namespace bora::ordered

template <>
struct bora::Arithmetic<bora::ordered::Symbol> {
  using T = ordered::Symbol;
  using Operation = ordered::Operation;
  using Real = float;

  static T mad(T a, T b, T c) { return T::apply(Operation::mad, {a, b, c}); }
  static T product_less(T a, T b, T c) { return T::apply(Operation::product_less, {a, b, c}); }
  static T less_product(T a, T b, T c) { return T::apply(Operation::less_product, {b, c, a}); }
  static T reciprocal(T a) { return T::apply(Operation::divide, {T(1), a}); }
};
