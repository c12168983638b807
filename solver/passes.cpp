#include "solver/passes.hpp"

#include <algorithm>

#include "core/profile.hpp"

namespace bora {

Passes::Passes(Subdomain& subdomain, const Halos& halos) : subdomain_(subdomain), halos_(halos) {
  const LinkTable& table = subdomain.table;
  const std::vector<ListedCell> cells_read =
      subdomain.facts.most_steps > 1 ? table.cells_read() : std::vector<ListedCell>{};
  steps_per_pass_ = choose_steps_per_pass(std::ssize(cells_read));
  if (steps_per_pass_ > 1) cells_read_ = subdomain.upload(cells_read);
  std::vector<BoundaryCell> listed = table.varying;
  listed.insert(listed.end(), table.starting.begin(), table.starting.end());
  listed_ = subdomain.upload(listed);
  varying_ = all_of(listed_);
  batch_step_ = subdomain.reserve<std::int64_t>(1);

  for (int step = 0; step < steps_per_pass_; ++step) {
    const std::int64_t bytes = table.map.corrections() * subdomain.facts.correction_bytes;
    corrections_.at(step) =
        step > 0 && listed.empty() ? corrections_[0] : subdomain.reserve<std::byte>(bytes);
  }
  correct_for_good(table.steady);
}

void Passes::correct_for_good(const std::vector<BoundaryCell>& cells) {
  Queue& queue = *subdomain_.queue;
  const Buffer<BoundaryCell> listed(queue, cells);
  for (int step = 0; step < steps_per_pass_; ++step) {
    subdomain_.kernels->correct(queue, all_of(listed), subdomain_.rule_input(0, subdomain_.state()),
                                corrections_.at(step).data());
  }
  queue.finish();
}

/// A second step's rules need the state after the first, which is gathered cell by cell into the other
/// buffer. That costs about ten times a swept cell.
int Passes::choose_steps_per_pass(std::int64_t cells_read) const {
  const Plan& plan = subdomain_.plan;
  const Execution& execution = plan.execution;
  std::array<std::int64_t, 2> counts{cells_read, subdomain_.arena.cells};
  plan.machine.communicator.reduce(counts, Reduction::sum);
  const std::int64_t most =
      plan.machine.communicator.reduced<std::int64_t>(subdomain_.facts.most_steps, Reduction::min);
  const bool can_step_cells = subdomain_.facts.steps_cells && execution.buffers == 2;
  if (most == 1 || execution.halo_width == 1 || (counts[0] > 0 && !can_step_cells)) return 1;
  if (execution.steps_per_pass > 0) return execution.steps_per_pass;
  return counts[0] * 16 > counts[1] ? 1 : 2;
}

bool Passes::begin_batch(std::int64_t step, int steps) {
  const bool dithered = subdomain_.plan.execution.precision == Precision::fp16;
  if (dithered) batch_step_.upload(*subdomain_.queue, {&step, 1});
  subdomain_.load_factors(step, steps);
  const LinkTable& table = subdomain_.table;
  if (step < subdomain_.plan.pace.ramp_steps || varying_.size() == table.varying.size()) return false;
  correct_for_good(table.starting);
  varying_ = varying_.first(table.varying.size());
  return true;
}

std::vector<BlockPart> Passes::parts_of(Cover cover, const TileShape& shape) const {
  const Arena& arena = subdomain_.arena;
  std::vector<BlockPart> parts;
  for (std::size_t i = 0; i < arena.blocks.size(); ++i) {
    const StoredBlock& block = arena.blocks[i];
    BlockPart part{&block, cover == Cover::wide ? block.steppable : block.owned};
    if (cover == Cover::edge || cover == Cover::interior) {
      const std::vector<BlockPart> slices = peel(part, halos_.sent_from(i), shape, arena.march);
      if (cover == Cover::edge) parts.insert(parts.end(), slices.begin(), slices.end());
    }
    if (cover != Cover::edge) parts.push_back(part);
  }
  return parts;
}

void Passes::prepare(Cover cover, int steps) {
  Slabs& slabs = slabs_.at(steps - 1).at(static_cast<int>(cover));
  if (!slabs.launches.empty()) return;
  const Arena& arena = subdomain_.arena;
  std::int64_t row_length = 1;
  for (const StoredBlock& block : arena.blocks) row_length = std::max(row_length, block.stored.size().x);
  const TileShape shape = subdomain_.kernels->tile_shape(steps, row_length);

  std::vector<std::vector<BlockPart>> groups{parts_of(cover, shape)};
  if (subdomain_.plan.execution.buffers == 1 && !groups[0].empty()) {
    groups = make_slabs(groups[0], StateBuffers::slab_cells(arena), arena.march);
  }
  std::vector<Tile> tiles;
  std::vector<std::size_t> ends;
  for (const std::vector<BlockPart>& group : groups) {
    const std::vector<Tile> more = make_tiles(group, shape, steps, arena.march, subdomain_.table.map);
    tiles.insert(tiles.end(), more.begin(), more.end());
    ends.push_back(tiles.size());
  }
  slabs.tiles = subdomain_.upload(tiles);
  std::size_t begin = 0;
  for (const std::size_t end : ends) {
    slabs.launches.push_back(all_of(slabs.tiles).subspan(begin, end - begin));
    begin = end;
  }
}

Pass Passes::pass_at(PassPlace place) const {
  return {.source = subdomain_.buffers.side(place.side),
          .destination = subdomain_.buffers.side(1 - place.side),
          .links = subdomain_.link_map(),
          .corrections = {corrections_[0].data(), corrections_[1].data()},
          .batch_step = batch_step_.data(),
          .step_offset = place.offset + place.steps - 1};
}

void Passes::correct(Queue& queue, PassPlace place) {
  if (varying_.empty()) return;
  const PhaseScope scope(Phase::boundary, &queue);
  Kernels& kernels = *subdomain_.kernels;
  const Pass pass = pass_at(place);
  kernels.correct(queue, varying_, subdomain_.rule_input(place.offset, pass.source), corrections_[0].data());
  if (place.steps == 1) return;
  kernels.step_cells(queue, pass, all_of(cells_read_));
  kernels.correct(queue, varying_, subdomain_.rule_input(place.offset + 1, pass.destination),
                  corrections_[1].data());
}

void Passes::sweep(Queue& queue, PassPlace place, Cover cover) {
  const PhaseScope scope(cover == Cover::edge ? Phase::edge_sweep : Phase::sweep, &queue);
  const auto& launches = slabs_.at(place.steps - 1).at(static_cast<int>(cover)).launches;
  for (std::size_t i = 0; i < launches.size(); ++i) {
    const std::size_t slab = place.side == 1 ? i : launches.size() - 1 - i;
    subdomain_.kernels->sweep(queue, pass_at(place), place.steps, launches[slab]);
  }
}

}  // namespace bora
