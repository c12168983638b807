// Assembles a program into a function.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "lattice/ordered/registers.hpp"

namespace bora::ordered {

/// Where a vector's input or output lies.
struct Place {
  /// A `row` is one of the function's, with a number for each cell. The `state` has whole vectors in turn.
  enum class In { row, state, constant };

  In in = In::constant;
  int row = 0, offset = 0;  ///< in numbers
  float value = 0;          ///< of a constant
};

/// What a loop does, and on what.
struct Loop {
  Trace trace;
  std::vector<Place> inputs{}, outputs{};
  int state_size = 0;       ///< in vectors
  int lines = 0;            ///< of each vector `ahead`: the cache lines to ask for
  bool past_cache = false;  ///< whether outputs bypass it
};

class MachineCode {
 public:
  /// Works on the vectors from the cell `begin` up to `end` of `rows`. `state` and `ahead` point at the
  /// first.
  using Function = void (*)(const float* const* rows, std::int64_t begin, std::int64_t end, const void* state,
                            const void* ahead);

  /// Whether this build and this machine can run any.
  static bool is_available();

  MachineCode();
  ~MachineCode();

  /// The function lasts until the next call, or as long as this object.
  Function assemble(const Loop& loop, const Program& program, const Assignment& assignment);

 private:
  class Assembler;
  std::unique_ptr<Assembler> assembler_;
};

}  // namespace bora::ordered
