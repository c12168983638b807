// The loops that have a tuned order, ready to run.
#pragma once

#include <array>
#include <memory>

#include "core/vec.hpp"
#include "lattice/ordered/machine_code.hpp"

namespace bora::ordered {

/// lattice/ordered/traced_loops.hpp tells what each does.
struct TunedLoops {
  /// For D2Q9 or D3Q19. Null where the compiler's own loops must do.
  static std::unique_ptr<TunedLoops> create(int dimensions, Vec3<float> acceleration);

  std::array<MachineCode::Function, 2> emit{};    ///< the second fetches whole vectors
  std::array<MachineCode::Function, 2> gather{};  ///< the second writes past the cache
  std::array<MachineCode, 4> code;
};

}  // namespace bora::ordered
