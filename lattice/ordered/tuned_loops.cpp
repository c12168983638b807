#include "lattice/ordered/tuned_loops.hpp"

#include <span>
#include <stdexcept>

#include "lattice/ordered/orders.hpp"
#include "lattice/ordered/traced_loops.hpp"

namespace bora::ordered {
namespace {

using Order = std::span<const Turn>;

MachineCode::Function assemble_in_order(MachineCode& code, const Loop& loop, Order order) {
  const auto program = make_program(loop.trace, order);
  const Assignment assignment = program ? assign_registers(*program) : Assignment{};
  if (!program || assignment.shortage > 0)
    throw std::logic_error(
        "A loop's cell code has changed. docs/architecture.md tells how to find it a new order.");
  return code.assemble(loop, *program, assignment);
}

template <class S>
std::unique_ptr<TunedLoops> create_for(Vec3<float> acceleration, Order emit, Order gather, Order forced) {
  auto loops = std::make_unique<TunedLoops>();
  for (const bool second : {false, true}) {
    loops->emit[second] = assemble_in_order(loops->code[second], emit_loop<S>(second), emit);
    loops->gather[second] = assemble_in_order(loops->code[2 + second], gather_loop<S>(acceleration, second),
                                              acceleration == Vec3<float>{} ? gather : forced);
  }
  return loops;
}

}  // namespace

std::unique_ptr<TunedLoops> TunedLoops::create(int dimensions, Vec3<float> acceleration) {
  if (!MachineCode::is_available()) return nullptr;
  return dimensions == 2 ? create_for<D2Q9>(acceleration, emit_d2q9, gather_d2q9, forced_d2q9)
                         : create_for<D3Q19>(acceleration, emit_d3q19, gather_d3q19, forced_d3q19);
}

}  // namespace bora::ordered
