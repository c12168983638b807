#include "solver/footprint.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/error.hpp"
#include "solver/averages.hpp"
#include "solver/state_buffers.hpp"

namespace bora {
namespace {

/// Of the free memory. The rest is left for output, boundary lists and the libraries.
constexpr double usable_share = 0.94;

/// `excess` is the memory needed over the memory at hand.
[[noreturn]] void refuse(const Plan& plan, double bytes, double excess) {
  const Grid& grid = plan.grid();
  const double shrink = std::pow(excess * 1.02, -1.0 / grid.dimensions);
  const auto describe = [&](double scale) {
    std::string text;
    for (int axis = 0; axis < grid.dimensions; ++axis) {
      text += fmt::format("{}{:.0f}", axis > 0 ? " x " : "",
                          std::floor(scale * static_cast<double>(grid.cells[axis])));
    }
    return text;
  };
  const bool gpu = plan.machine.device == Device::gpu;
  const std::string& source = plan.setup.domain.source;
  throw InputError((source.empty() ? "" : source + ": ") +
                   fmt::format("A grid of {} cells needs {:.3g} GB of {}memory for each rank, but {:.3g} GB "
                               "is free. About {} would fit. "
                               "Lower the resolution, {}or use more {}.",
                               describe(1), bytes / 1e9, gpu ? "GPU " : "", bytes / excess / 1e9,
                               describe(shrink),
                               plan.execution.precision == Precision::fp16 ? "" : "lower the precision, ",
                               gpu ? "GPUs" : "hosts"));
}

/// The link map, the halo messages and the averages.
double overhead_bytes(const Plan& plan, const Arena& arena, const SchemeFacts& facts) {
  double bytes = static_cast<double>(arena.cells) / segment_size * sizeof(SegmentLinks);
  for (const StoredBlock& block : arena.blocks) {
    bytes += static_cast<double>(2 * facts.cell_bytes * (block.stored.count() - block.owned.count()));
    bytes += static_cast<double>(averaging_bytes_per_cell(plan) * block.owned.count());
  }
  return bytes;
}

}  // namespace

void refuse_hopeless_grid(const Plan& plan, const SchemeFacts& facts) {
  // Even the sparsest vessel fills a thousandth of its box.
  const double fluid = plan.geometry.has_bodies() ? 1e-3 : 1;
  const Communicator& communicator = plan.machine.communicator;
  const double bytes = static_cast<double>(plan.grid().box().count()) * static_cast<double>(facts.cell_bytes);
  const double free =
      usable_share * communicator.reduced(static_cast<double>(plan.machine.device_memory), Reduction::sum);
  constexpr double one_buffer = 1.15;
  if (fluid * bytes > free) refuse(plan, one_buffer * bytes / communicator.size(), one_buffer * bytes / free);
}

void fit_in_memory(Plan& plan, const SchemeFacts& facts) {
  const Communicator& communicator = plan.machine.communicator;
  const Arena arena(plan.grid(), plan.decomposition, communicator.rank(), plan.execution.halo_width,
                    facts.rows);
  constexpr std::int64_t largest_plane = std::int64_t{1} << 31;
  if (communicator.reduced(arena.largest_plane(), Reduction::max) >= largest_plane) {
    throw InputError("A block has 2^31 cells or more in one plane. Ask for more blocks.");
  }
  const double free = usable_share * static_cast<double>(plan.machine.device_memory);
  double bytes = 0, excess = 0;
  for (const int buffers : {2, 1}) {
    if (plan.execution.buffers != 0 && plan.execution.buffers != buffers) continue;
    const double own = static_cast<double>(StateBuffers::cells_needed(arena, buffers) * facts.cell_bytes) +
                       overhead_bytes(plan, arena, facts);
    bytes = communicator.reduced(own, Reduction::max);
    excess = communicator.reduced(own / free, Reduction::max);
    if (excess <= 1) {
      plan.execution.buffers = buffers;
      plan.device_bytes = static_cast<std::int64_t>(bytes);
      if (buffers == 1) plan.notes.emplace_back("The state is kept in one buffer, to save memory.");
      return;
    }
  }
  refuse(plan, bytes, excess);
}

}  // namespace bora
