#include "solver/averages.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace bora {
namespace {

bool has_doubles(const Plan& plan) { return plan.execution.precision == Precision::fp64; }

}  // namespace

std::int64_t averaging_bytes_per_cell(const Plan& plan) {
  if (!find_output<Averaging>(plan.setup.outputs)) return 0;
  return average_count(plan.grid().dimensions) * (has_doubles(plan) ? 8 : 4);
}

std::optional<Averaging> averaging_in(const Records& records) {
  const auto found = records.find("averaging");
  if (found == records.end() || found->second.size() != 3) return std::nullopt;
  return Averaging{found->second[0], static_cast<std::int64_t>(found->second[1])};
}

Averages::Averages(Subdomain& subdomain, const Averaging& settings)
    : subdomain_(subdomain), settings_(settings), cell_bytes_(averaging_bytes_per_cell(subdomain.plan)) {
  if (!(settings.start >= 0 && settings.start / subdomain.plan.units.time < 1e15) || settings.steps < 1) {
    throw InputError(
        "Averaging needs a start that the run can reach, and at least one step between samples.");
  }
  for (const StoredBlock& block : subdomain.arena.blocks) {
    blocks_.push_back(subdomain.reserve<std::byte>(block.owned.count() * cell_bytes_));
  }
}

std::int64_t Averages::next_sample(std::int64_t step) const {
  const std::int64_t start = std::llround(settings_.start / subdomain_.plan.units.time);
  return (std::max(step, start - 1) / settings_.steps + 1) * settings_.steps;
}

void Averages::add_sample(double zero_excess) {
  constexpr std::int64_t cells_at_once = 1 << 30;
  ++samples_;
  for (const StoredBlock& block : subdomain_.arena.blocks) {
    const OwnedCells cells{subdomain_.state(), subdomain_.link_map(), block.owned,
                           block.at,           zero_excess,           of(block)};
    std::vector<MappedBox> parts;
    split({block.owned}, cells_at_once, parts);
    for (const MappedBox& part : parts)
      subdomain_.kernels->average(*subdomain_.queue, cells, part.box, samples_);
  }
}

void* Averages::of(const StoredBlock& block) const { return address(block, block.owned.min); }

std::byte* Averages::address(const StoredBlock& block, Index cell) const {
  return blocks_[&block - subdomain_.arena.blocks.data()].data() + block.owned.offset(cell) * cell_bytes_;
}

std::vector<double> Averages::get(const StoredBlock& block, const Box& part) const {
  const auto download = [&]<class Real>() {
    std::vector<Real> values(part.count() * cell_bytes_ / sizeof(Real));
    subdomain_.queue->copy(values.data(), address(block, part.min), values.size() * sizeof(Real));
    subdomain_.queue->finish();
    return std::vector<double>(values.begin(), values.end());
  };
  return has_doubles(subdomain_.plan) ? download.operator()<double>() : download.operator()<float>();
}

void Averages::put(const StoredBlock& block, const Box& part, std::span<const double> values) {
  const std::vector<float> narrowed(values.begin(), values.end());
  const void* from = has_doubles(subdomain_.plan) ? static_cast<const void*>(values.data()) : narrowed.data();
  subdomain_.queue->copy(address(block, part.min), from, part.count() * cell_bytes_);
  subdomain_.queue->finish();
}

void Averages::save(Records& records) const {
  records["averaging"] = {settings_.start, static_cast<double>(settings_.steps),
                          static_cast<double>(samples_)};
}

std::int64_t Averages::samples_in(const Records& records) const {
  return averaging_in(records) == settings_ ? static_cast<std::int64_t>(records.at("averaging")[2]) : 0;
}

}  // namespace bora
