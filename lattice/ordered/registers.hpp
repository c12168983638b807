// Shares the processor's sixteen vector registers among a program's.
#pragma once

#include <vector>

#include "lattice/ordered/program.hpp"

namespace bora::ordered {

struct Assignment {
  std::vector<int> numbers;  ///< for each of the program's registers
  /// A measure of how far it is from fitting. Unless that is 0, the loop can be timed but its results are
  /// wrong.
  int shortage = 0;
};

Assignment assign_registers(const Program& program);

}  // namespace bora::ordered
