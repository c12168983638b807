#include "solver/initial_state.hpp"

#include <algorithm>
#include <cmath>

#include "lattice/state.hpp"
#include "solver/model_state.hpp"

namespace bora {
namespace {

/// Evaluates a user's field at each cell of a box.
template <class Value>
std::vector<Value> evaluate(const std::function<Value(Vec)>& field, const Plan& plan, const Box& box,
                            double unit, Value otherwise) {
  std::vector<Value> values(box.count(), otherwise / unit);
  if (!field) return values;
  const Grid& grid = plan.grid();
  if (plan.setup.initial.is_thread_safe) {
#pragma omp parallel for schedule(static)
    for (std::int64_t i = 0; i < box.count(); ++i)
      values[i] = field(grid.position(grid.wrap(box.cell(i)))) / unit;
    return values;
  }
  auto next = values.begin();
  for_each_cell(box, [&](Index cell) { *next++ = field(grid.position(grid.wrap(cell))) / unit; });
  return values;
}

/// `around` holds the lattice velocities of a box that reaches one cell past `cell`.
template <int D>
State<D, double> state_at(Index cell, double excess, const Box& box, const std::vector<Vec>& around,
                          const Physics& physics) {
  std::array<Vec, D> gradient;
  double divergence = 0;
  for (int a = 0; a < D; ++a) {
    Index along;
    along[a] = 1;
    gradient[a] = (around[box.offset(cell + along)] - around[box.offset(cell - along)]) / 2.0;
    if (!std::isfinite(norm(gradient[a]))) gradient[a] = {};  // a field need not be defined inside a wall
    divergence += gradient[a][a];
  }
  const double scale = -(1 + excess) * sound_speed_squared / physics.relaxation_rate;
  State<D, double> state{};
  state.excess() = excess;
  for (int a = 0; a < D; ++a) state.velocity(a) = around[box.offset(cell)][a] + physics.acceleration[a] / 2;
  for (int a = 0; a < D - 1; ++a) state.stored_normal(a) = 2 * scale * (gradient[a][a] - divergence / D);
  for_each_pair<D>([&]<int A, int B>() { state.shear(A, B) = scale * (gradient[A][B] + gradient[B][A]); });
  return state;
}

template <int D>
std::vector<double> states_in(const Plan& plan, const Box& box, double gauge) {
  const Grid& grid = plan.grid();
  const Box wider = box.grown(grid.margin(1));
  const auto velocities =
      evaluate(plan.setup.initial.velocity, plan, wider, plan.units.velocity(), plan.pace.free_stream);
  const ScalarField& pressure = plan.setup.initial.pressure;
  const auto excesses = evaluate(pressure, plan, box, plan.units.density_pressure(), 0.0);
  const double zero = pressure ? gauge : 0;
  const Physics physics = plan.kernel_request().physics;
  std::vector<double> values(box.count() * state_size(D));
#pragma omp parallel for schedule(static)
  for (std::int64_t i = 0; i < box.count(); ++i) {
    const State<D, double> state = state_at<D>(box.cell(i), excesses[i] - zero, wider, velocities, physics);
    std::ranges::copy(state.values, values.begin() + i * state_size(D));
  }
  return values;
}

}  // namespace

void write_initial_state(Subdomain& subdomain) {
  const Plan& plan = subdomain.plan;
  Queue& queue = *subdomain.queue;
  const bool uniform =
      !plan.setup.initial.velocity && !plan.setup.initial.pressure && has_uniform_extras(plan.setup);
  const double gauge = subdomain.drive.outlets.gauge(0);
  const auto write = [&](const std::vector<MappedBox>& boxes, const Box& evaluated) {
    const auto moments_in = plan.grid().dimensions == 2 ? states_in<2> : states_in<3>;
    const Buffer<double> values(
        queue, with_extras(plan, evaluated, moments_in(plan, evaluated, gauge), subdomain.facts.state_size));
    const Buffer<MappedBox> pieces(queue, subdomain.in_pieces(boxes));
    subdomain.kernels->write(queue, all_of(pieces), values.data(), uniform, subdomain.state());
    queue.finish();
  };

  constexpr std::int64_t cells_at_once = 1 << 22;
  std::vector<MappedBox> parts;
  for (const StoredBlock& block : subdomain.arena.blocks)
    split({block.stored, block.at}, cells_at_once, parts);
  if (uniform) return write(parts, {{}, {1, 1, 1}});
  for (const MappedBox& part : parts) write({{part.box, part.first, Addressing::packed(part.box)}}, part.box);
}

}  // namespace bora
