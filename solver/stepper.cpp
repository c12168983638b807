#include "solver/stepper.hpp"

#include <algorithm>

#include "core/profile.hpp"

namespace bora {

Stepper::Stepper(Subdomain& subdomain)
    : subdomain_(subdomain),
      halos_(subdomain),
      passes_(subdomain, halos_),
      urgent_(Queue::create(subdomain.queue->device(), true)),
      overlaps_(halos_.is_remote() && subdomain.plan.execution.buffers == 2 &&
                subdomain.plan.execution.halo_width <= max_steps_per_pass),
      batch_steps_(subdomain.plan.pace.batch_steps(halos_.is_remote() ? subdomain.plan.execution.halo_width
                                                                      : Subdomain::batch_limit)) {
  plan_batch(0, batch_steps_);
}

std::vector<Stepper::Work> Stepper::plan_batch(std::int64_t step, int steps) {
  const int width = subdomain_.plan.execution.halo_width, most = passes_.steps_per_pass();
  std::vector<Work> batch;
  int side = subdomain_.side, left_in_round = width;
  for (int offset = 0; offset < steps; side = 1 - side) {
    // Passes start on multiples of their length, so that 16-bit storage always rounds at the same steps.
    const int length =
        std::min({most - static_cast<int>((step + offset) % most), steps - offset, left_in_round});
    left_in_round -= length;
    const bool ends_round = left_in_round == 0 || offset + length == steps;
    if (ends_round) left_in_round = width;
    const Cover cover = !ends_round ? Cover::wide : overlaps_ ? Cover::interior : Cover::owned;
    passes_.prepare(cover, length);
    if (cover == Cover::interior) passes_.prepare(Cover::edge, length);
    batch.push_back({{offset, length, side}, cover});
    offset += length;
  }
  return batch;
}

void Stepper::enqueue(const std::vector<Work>& batch) {
  Queue& queue = *subdomain_.queue;
  for (const auto& [place, cover] : batch) {
    passes_.correct(queue, place);
    if (cover == Cover::interior) return;  // the rest waits on MPI
    passes_.sweep(queue, place, cover);
    if (cover == Cover::wide) continue;
    void* const result = subdomain_.buffers.side(1 - place.side);
    if (halos_.is_remote()) halos_.pack(queue, result);
    halos_.copy_local(queue, result);
  }
}

void Stepper::run_overlapped(PassPlace place, std::int64_t step) {
  Queue& queue = *subdomain_.queue;
  urgent_->wait_for(queue);
  passes_.sweep(*urgent_, place, Cover::edge);
  // The interior would otherwise fill the device before the packing is ready to start.
  halos_.pack(*urgent_, subdomain_.state());
  queue.wait_for(*urgent_);
  if (queue.device() == Device::cpu) halos_.send(*urgent_, step);
  passes_.sweep(queue, place, Cover::interior);
  halos_.copy_local(queue, subdomain_.state());
  if (queue.device() == Device::gpu) halos_.send(*urgent_, step);
  halos_.receive(*urgent_);
  queue.wait_for(*urgent_);
}

void Stepper::advance(std::int64_t step, std::int64_t steps) {
  Queue& queue = *subdomain_.queue;
  for (const std::int64_t end = step + steps; step < end;) {
    const auto count = static_cast<int>(std::min(batch_steps_ - step % batch_steps_, end - step));
    const std::vector<Work> batch = plan_batch(step, count);
    if (passes_.begin_batch(step, count)) recordings_ = {};
    const bool repeats = count == batch_steps_ && batch_steps_ % passes_.steps_per_pass() == 0;
    // On a large grid a recording gains nothing, and would be one job long enough for a display's watchdog.
    constexpr std::int64_t most_recorded_cells = 1 << 26;
    if (repeats && batch.size() > 1 && subdomain_.arena.cells < most_recorded_cells && !profiling()) {
      std::function<void()>& recording = recordings_.at(subdomain_.side);
      if (!recording) recording = queue.record([this, batch] { enqueue(batch); });
      recording();
    } else {
      enqueue(batch);
    }
    subdomain_.side = 1 - batch.back().place.side;
    step += count;
    if (!halos_.is_remote()) continue;
    if (overlaps_) {
      run_overlapped(batch.back().place, step);
    } else {
      halos_.send(queue, step);
      halos_.receive(queue);
    }
    halos_.unpack(queue, subdomain_.state());
  }
}

}  // namespace bora
