// A time series for ParaView. Each rank copies its pieces to the host, and saves them while the run goes on.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "io/files.hpp"
#include "io/instant_files.hpp"
#include "io/series_index.hpp"
#include "io/spooler.hpp"
#include "io/writer.hpp"

namespace bora {
namespace {

/// Holds a whole instant if that takes at most 1 GiB, and a quarter of the host's spare memory.
Spooler spooler_for(const Plan& plan, const FieldLayout& layout) {
  constexpr std::int64_t most_bytes = std::int64_t{1} << 30, most_buffers = 128;
  const bool gpu = plan.machine.device == Device::gpu;
  const std::int64_t spare = plan.machine.host_memory - (gpu ? 0 : plan.device_bytes);
  const std::int64_t bytes = std::max<std::int64_t>(layout.largest_own_bytes(), 1);
  const std::int64_t buffers =
      std::min({std::min(most_bytes, spare / 4) / bytes, most_buffers, std::ssize(layout.own)});
  return {gpu ? Memory::pinned : Memory::host, static_cast<std::size_t>(bytes),
          static_cast<std::size_t>(std::max<std::int64_t>(buffers, 1))};
}

struct Series {
  std::string index, subfolder;
  Schedule schedule;
  FieldLayout layout;
  bool is_main = false;
};

class SeriesWriter final : public Writer {
 public:
  template <class MakeFiles>
  SeriesWriter(Series series, const Plan& plan, MakeFiles make_files)
      : Writer(series.index, series.schedule),
        series_(std::move(series)),
        ranks_(plan.machine.communicator),
        files_(make_files(series_.layout)),
        index_(series_.index, series_.subfolder),
        spooler_(spooler_for(plan, series_.layout)) {}

  bool shows_fields() const override { return true; }
  bool is_main_series() const override { return series_.is_main; }

  std::int64_t bytes() const override {
    std::int64_t nodes = 0;
    for (const Piece& piece : series_.layout.pieces) nodes += piece.nodes.count();
    return files_->copies() * nodes * (series_.layout.node_bytes() + std::int64_t{sizeof(Material)});
  }

  void write(Simulation& simulation, OutputFolder& folder) override {
    if (!reader_) ranks_.agree([&] { reader_.emplace(simulation, series_.layout); });
    end_instant(folder);
    const std::optional<std::string> stem = index_.begin(simulation, folder);
    if (!stem) return;
    reader_->prepare();
    files_->begin(folder, *stem);
    ranks_.agree([&] {
      for (const std::size_t number : series_.layout.own) {
        spooler_.start(
            [this, piece = reader_->read(number, spooler_.next_buffer())] { files_->save(piece); });
      }
    });
    is_saving_ = true;
  }

  void catch_up(OutputFolder& folder, bool wait) override {
    if (wait || (is_saving_ && ranks_.reduced<std::int64_t>(spooler_.is_idle(), Reduction::min) != 0)) {
      end_instant(folder);
    }
    if (wait) index_.flush(folder);
  }

 private:
  /// Each index follows what it names, so a series that is cut short still opens.
  void end_instant(OutputFolder& folder) {
    if (!std::exchange(is_saving_, false)) return;
    ranks_.agree([&] { spooler_.finish(); });
    index_.add(files_->end(folder), folder);
  }

  Series series_;
  Communicator ranks_;
  std::unique_ptr<InstantFiles> files_;
  std::optional<FieldReader> reader_;
  SeriesIndex index_;
  bool is_saving_ = false;
  Spooler spooler_;  ///< last, since its jobs use the others
};

}  // namespace

std::unique_ptr<Writer> make_writer(const FieldOutput& output, const std::string& case_name,
                                    const Plan& plan) {
  std::vector<Quantity> quantities = output.quantities;
  if (quantities.empty()) {
    quantities = {Quantity::velocity, Quantity::pressure};
    if (plan.setup.heat) quantities.push_back(Quantity::temperature);
    if (plan.setup.fluid.rheology) quantities.push_back(Quantity::viscosity);
    if (find_output<Averaging>(plan.setup.outputs)) {
      quantities.insert(quantities.end(),
                        {Quantity::mean_velocity, Quantity::mean_pressure, Quantity::reynolds_stress});
    }
  }
  const bool hdf = output.format == FieldFormat::hdf, is_main = output.name.empty();
  const std::string suffix = is_main ? "" : "-" + file_name_for(output.name);
  Series series{file_name_for(case_name) + suffix + (hdf ? ".hdf.series" : ".pvd"), "fields" + suffix,
                output.schedule,
                FieldLayout(plan, output.view, quantities, hdf ? Seams::apart : Seams::shared), is_main};
  return std::make_unique<SeriesWriter>(std::move(series), plan, [&](const FieldLayout& layout) {
    return hdf ? hdf_files(layout, plan.machine.communicator) : image_files(layout);
  });
}

std::unique_ptr<Writer> make_writer(const SurfaceOutput& output, const std::string&, const Plan& plan) {
  const Scales& scales = plan.setup.scales;
  const double level = output.level.value_or(std::pow(scales.velocity / scales.length, 2));
  if (!std::isfinite(level)) throw InputError("The level of a Q-criterion surface must be finite.");
  const std::string name = output.level ? fmt::format("q_surface_{:g}", level) : "q_surface";
  Series series{
      .index = name + ".pvd",
      .subfolder = name,
      .schedule = output.schedule,
      .layout = FieldLayout(plan, output.view, {Quantity::velocity, Quantity::q_criterion}, Seams::shared)};
  return std::make_unique<SeriesWriter>(
      std::move(series), plan, [&](const FieldLayout& layout) { return surface_files(layout, level); });
}

}  // namespace bora
